#include "platform/config/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <string>

namespace tandem {
namespace {

constexpr std::string_view kDigits = "0123456789";
// These bound the work that one number can ask for.
constexpr std::size_t kMostDecimalDigits = 4096;
constexpr int kLargestExponent = 400;

bool only(std::string_view text, std::string_view allowed) {
  return !text.empty() && text.find_first_not_of(allowed) == std::string_view::npos;
}

std::optional<BigInteger> parse_decimal(std::string digits, const BigInteger& scale) {
  int exponent = 0;
  if (const std::size_t e = digits.find_first_of("eE"); e != std::string::npos) {
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] =
        std::from_chars(&digits[e + (digits[e + 1] == '+' ? 2 : 1)], end, exponent);
    if (error != std::errc{} || stop != end || exponent < -kLargestExponent ||
        exponent > kLargestExponent) {
      return std::nullopt;
    }
    digits.resize(e);
  }
  if (digits.size() > kMostDecimalDigits) return std::nullopt;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<int>(digits.size() - point);
  }
  if (!only(digits, kDigits)) return std::nullopt;

  // Boost would read a leading zero as octal.
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  const BigInteger value = BigInteger(digits) * scale;
  const BigInteger power = pow(BigInteger(10), static_cast<unsigned>(std::abs(exponent)));
  if (exponent >= 0) return value * power;
  return value % power == 0 ? std::optional(value / power) : std::nullopt;
}

}  // namespace

std::string plainly(std::string text) {
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    for (const char* space : {"\u00A0", "\u202F", "\u2009"}) boost::replace_all(text, space, " ");
    for (const char* micro : {"\u00B5", "\u03BC"}) boost::replace_all(text, micro, "u");
  }
  boost::trim_if(text,
                 [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); });
  return text;
}

bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

std::optional<BigInteger> parse_whole(std::string_view text, const BigInteger& scale) {
  std::string digits(text);
  std::erase(digits, '_');
  if (has_hex_prefix(digits)) {
    if (!only(std::string_view(digits).substr(2), "0123456789abcdefABCDEF")) return std::nullopt;
    return BigInteger(digits) * scale;
  }
  if (digits.starts_with('+')) return parse_decimal(digits.substr(1), scale);
  return digits.starts_with('-') ? parse_decimal(digits.substr(1), -scale)
                                 : parse_decimal(digits, scale);
}

std::string usual_spelling(const std::string& text) {
  constexpr std::size_t kLongestWord = std::string_view("0x0123456789abcdef").size();
  std::string digits = plainly(text);
  std::erase(digits, '_');
  if (has_hex_prefix(digits) && digits.size() > kLongestWord) return boost::to_lower_copy(digits);
  if (const auto whole = parse_whole(digits)) return whole->str();
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  double real = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, real);
  return error == std::errc{} && stop == end ? fmt::format("{}", real) : text;
}

std::size_t number_length(std::string_view text) {
  const std::size_t length = has_hex_prefix(text)
                                 ? text.find_first_not_of("0123456789abcdefABCDEF_", 2)
                                 : text.find_first_not_of("0123456789._eE+-");
  return std::min(length, text.size());
}

}  // namespace tandem
