#include "platform/firmware/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <cmath>
#include <cstring>
#include <iterator>

#include "platform/config/files.hpp"
#include "platform/config/numbers.hpp"
#include "platform/config/quantity.hpp"

namespace tandem {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Kind = VariableType::Kind;

constexpr std::size_t kLargestFileMebibytes = 64;

std::string hex_digits(std::span<const std::uint8_t> bytes) {
  std::string digits(2 * bytes.size(), '0');
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), digits.begin());
  return digits;
}

Bytes padded(const Json& value, std::string_view bytes, const VariableType& type,
             std::string_view note = "") {
  if (bytes.size() > type.size) {
    value.refuse(fmt::format(
        "{} bytes{} are too large for the variable, which holds {}; shorten the value or enlarge "
        "the variable",
        bytes.size(), note, type.size));
  }
  Bytes all(bytes.begin(), bytes.end());
  all.resize(type.size);
  return all;
}

std::string unhex(const Json& written) {
  std::string digits = plainly(written.text);
  if (has_hex_prefix(digits)) digits.erase(0, 2);
  std::erase_if(digits, [](char letter) {
    return std::string_view(" _:\t\r\n").find(letter) != std::string::npos;
  });
  try {
    return boost::algorithm::unhex(digits);
  } catch (const boost::algorithm::hex_decode_error&) {
    written.refuse(fmt::format("{} is not hex bytes; write two digits, 0-9 or a-f, for each",
                               written.shown()));
  }
}

Bytes encode_exact(const Json& value, const VariableType& type) {
  const Json* form = value.children.size() == 1 ? &value.children.front() : nullptr;
  if (form == nullptr || (form->key != "hex" && form->key != "text" && form->key != "file")) {
    value.refuse(
        R"(an object here has one key; write {"hex": ...}, {"text": ...} or {"file": ...})");
  }
  form->expect(Json::Kind::kString, "it in quotes");
  if (form->key == "file")
    return padded(value, read_file(form->as_path(), kLargestFileMebibytes, *form), type);
  return padded(value, form->key == "hex" ? unhex(*form) : form->text, type);
}

BigInteger whole_number(const Json& value) {
  if (value.is(Json::Kind::kBoolean)) return value.text == "true" ? 1 : 0;
  const auto number = parse_whole(plainly(value.text));
  if (!number) {
    refuse_comma(value);
    value.refuse(fmt::format(
        R"({} is not a whole number; write one like 82 or "0x52", or exact bytes as {{"text": ...}})",
        value.shown()));
  }
  return *number;
}

/// Most significant first, in `size` bytes. `number` must fit.
Bytes big_endian(const BigInteger& number, std::uint64_t size) {
  Bytes bytes;
  export_bits(number, std::back_inserter(bytes), 8);
  bytes.insert(bytes.begin(), size - bytes.size(), 0);
  return bytes;
}

Bytes encode_integer(const Json& value, const VariableType& type) {
  const BigInteger number = whole_number(value);
  const BigInteger span = BigInteger(1) << (8 * type.size);
  // Hex gives a bit pattern, as outputs do, so it may fill a signed variable too.
  const bool is_signed = type.kind == Kind::kSigned && !has_hex_prefix(plainly(value.text));
  const BigInteger lowest =
      type.kind == Kind::kUnsigned || type.kind == Kind::kBoolean ? BigInteger(0) : -span / 2;
  const BigInteger highest =
      type.kind == Kind::kBoolean ? BigInteger(1) : (is_signed ? span / 2 : span) - 1;
  if (number < lowest || number > highest) {
    value.refuse(fmt::format("{} is too {} for the variable, an integer of {} bits; use {} to {}",
                             value.shown(), number < 0 ? "small" : "large", 8 * type.size,
                             lowest.str(), highest.str()));
  }
  Bytes bytes = big_endian(number < 0 ? number + span : number, type.size);
  std::ranges::reverse(bytes);
  return bytes;
}

template <class Real>
Bytes encode_real(const Json& value) {
  Real real{};
  std::string digits = plainly(value.text);
  std::erase(digits, '_');
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  if (const auto whole = has_hex_prefix(digits) ? parse_whole(digits) : std::nullopt)
    digits = whole->str();
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, real);
  if (error != std::errc{} || stop != end) {
    refuse_comma(value);
    value.refuse(
        fmt::format("{} does not fit a {}-bit floating-point variable; write a number like 1.5",
                    value.shown(), 8 * sizeof real));
  }
  Bytes bytes(sizeof real);
  std::memcpy(bytes.data(), &real, sizeof real);
  return bytes;
}

/// The runs of `text` between what dumps, datasheets and source code put around hex bytes.
std::vector<std::string> hex_groups(std::string text) {
  for (const char* prefix : {"0x", "0X", "\\x"}) boost::replace_all(text, prefix, " ");
  std::vector<std::string> groups;
  boost::split(groups, text, boost::is_any_of(" \t\r\n:-,;._[]{}"));
  for (std::string& group : groups) {
    if (group.ends_with('h') || group.ends_with('H')) group.pop_back();
  }
  std::erase(groups, "");
  return groups;
}

/// As a key or an APDU does that was pasted without its 0x.
bool looks_like_hex(const std::string& written) {
  constexpr std::size_t kFewestDigits = 8;
  const std::vector<std::string> groups = hex_groups(written);
  const std::string text = boost::join(groups, "");
  // A short word such as "abc" is likelier text, and so is "123456789".
  const bool is_mixed =
      !boost::all(text, boost::is_digit()) && !boost::all(text, boost::is_alpha());
  const bool is_long = text.size() >= kFewestDigits && text.size() % 2 == 0;
  if (!boost::all(text, boost::is_xdigit())) return false;
  const bool is_regular = std::ranges::all_of(
      groups, [&groups](const auto& group) { return group.size() == groups.front().size(); });
  // Punctuation between groups of unequal length is that of a date, or of a name such as "B-163".
  if (!is_regular && written.find_first_of(":-,;._") != std::string::npos)
    return text.size() >= 2 * kFewestDigits || (is_mixed && (is_long || groups.size() > 2));
  return is_mixed || is_long || (is_regular && groups.size() > 1 && groups.front().size() == 2);
}

/// Refuses text that may be meant as hex, but is not one "0x..." number.
void refuse_loose_hex(const Json& value, const VariableType& type) {
  const std::string text = plainly(value.text);
  const std::string digits = boost::join(hex_groups(text), "");
  const bool is_plain_char = type.element->kind == Kind::kCharacter;
  bool is_loose = false;
  if (has_hex_prefix(value.text)) {
    is_loose = !digits.empty() && boost::all(digits, boost::is_xdigit()) && !parse_whole(text);
  } else if (is_plain_char) {
    // A date or a time is text here. What fits only as bytes is not.
    is_loose =
        value.text.size() >= type.size && digits.size() == 2 * type.size && looks_like_hex(text);
  } else {
    is_loose = has_hex_prefix(text) || looks_like_hex(text);
  }
  if (!is_loose) return;
  value.refuse(fmt::format(
      R"({} could be text or hex for this array; write "0x..." or {{"hex": ...}} with the digits )"
      R"(alone, two for each byte, or else {{"text": ...}})",
      value.shown()));
}

Bytes encode_byte_array(const Json& value, const VariableType& type) {
  const bool is_hex = value.is(Json::Kind::kString) && has_hex_prefix(value.text);
  if (value.is(Json::Kind::kString)) {
    refuse_loose_hex(value, type);
    if (!is_hex) return padded(value, value.text + '\0', type, ", with the closing NUL,");
  }

  // Padded on the left, a short number would read as an empty string.
  const auto digits = static_cast<std::uint64_t>(
      std::ranges::count_if(plainly(value.text), [](char each) { return each != '_'; }));
  const bool fills_it = is_hex && digits >= 2 + 2 * type.size;
  if (value.is(Json::Kind::kBoolean) || (type.element->kind == Kind::kCharacter && !fills_it)) {
    value.refuse(fmt::format(
        R"({} could be text or a number for this array; write {{"text": ...}} or {{"hex": ...}})",
        value.shown()));
  }
  const BigInteger number = whole_number(value);
  if (number < 0) value.refuse("a byte array takes no negative number; write its bytes in hex");
  if (const std::uint64_t needed = number == 0 ? 0 : msb(number) / 8 + 1; needed > type.size) {
    value.refuse(
        fmt::format("{} bytes are too large for the variable, which holds {}; use a smaller value "
                    "or enlarge the variable",
                    needed, type.size));
  }
  return big_endian(number, type.size);
}

Bytes encode_list(const Json& value, const VariableType& type) {
  if (type.kind == Kind::kOpaque)
    value.refuse(R"(a list cannot fill a struct; write its bytes as {"hex": ...})");
  if (type.kind != Kind::kArray) {
    value.refuse(
        R"(a list fills only an array, and only debug information (-g, or --debug for SDCC) )"
        R"(can tell a small one from an integer; write one number, or exact bytes as {"hex": ...})");
  }
  const std::uint64_t count = type.size / type.element->size;
  if (value.children.size() > count) {
    value.refuse(
        fmt::format("{} elements are too large for the variable, which holds {}; shorten the list, "
                    "or nest it for an array of arrays",
                    value.children.size(), count));
  }
  Bytes all;
  for (const Json& element : value.children)
    std::ranges::copy(encode_value(element, *type.element), std::back_inserter(all));
  all.resize(type.size);
  return all;
}

template <class Real>
Json decode_real(std::span<const std::uint8_t> bytes) {
  Real real{};
  std::memcpy(&real, bytes.data(), sizeof real);
  // JSON has no infinity or NaN.
  return std::isfinite(real) ? Json::real(real) : Json::string(fmt::format("{}", real));
}

}  // namespace

Bytes encode_value(const Json& value, const VariableType& type) {
  if (value.is(Json::Kind::kNull)) value.refuse("null is no value; write a number or text");
  if (value.is(Json::Kind::kObject)) return encode_exact(value, type);
  if (value.is(Json::Kind::kArray)) return encode_list(value, type);
  if (type.is_byte_array()) return encode_byte_array(value, type);
  switch (type.kind) {
    case Kind::kArray:
      value.refuse(fmt::format(
          R"({} could fill an array of {}-byte elements in more than one order; write a list of )"
          R"(the elements, or exact bytes as {{"hex": ...}})",
          value.shown(), type.element->size));
    case Kind::kOpaque:
      value.refuse(fmt::format(
          R"({} could fill a struct in more than one way; write its bytes as {{"hex": ...}})",
          value.shown()));
    case Kind::kReal:
      return type.size == sizeof(float) ? encode_real<float>(value) : encode_real<double>(value);
    default: return encode_integer(value, type);
  }
}

Json decode_value(std::span<const std::uint8_t> bytes, const VariableType& type) {
  if (type.is_byte_array()) return Json::string("0x" + hex_digits(bytes));
  switch (type.kind) {
    case Kind::kArray: {
      Json list = Json::array();
      for (std::size_t at = 0; at < bytes.size(); at += type.element->size) {
        list.children.push_back(decode_value(bytes.subspan(at, type.element->size), *type.element));
      }
      return list;
    }
    case Kind::kOpaque: {
      Json exact = Json::object();
      exact.set("hex", Json::string(hex_digits(bytes)));
      return exact;
    }
    case Kind::kReal:
      return type.size == sizeof(float) ? decode_real<float>(bytes) : decode_real<double>(bytes);
    default: return Json::string("0x" + hex_digits(Bytes(bytes.rbegin(), bytes.rend())));
  }
}

}  // namespace tandem
