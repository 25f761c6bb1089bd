#include "platform/config/json_reader.hpp"

#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <set>
#include <utility>

#include "models/base/error.hpp"
#include "platform/config/files.hpp"
#include "platform/config/json_slips.hpp"
#include "platform/config/saved_result.hpp"

namespace tandem {
namespace {

using Stream = rapidjson::EncodedInputStream<rapidjson::UTF8<>, rapidjson::MemoryStream>;
using Kind = Json::Kind;

constexpr unsigned kStrict =
    rapidjson::kParseValidateEncodingFlag | rapidjson::kParseNumbersAsStringsFlag;
constexpr unsigned kLenient =
    kStrict | rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;

constexpr std::size_t kMostValues = 500'000;
constexpr std::size_t kMostTextMebibytes = 4;

/// In a path, Python writes a byte that is no UTF-8 as one of \udc80 to \udcff (PEP 383).
std::string with_escaped_bytes(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  while (!text.empty()) {
    const bool is_escape = text.starts_with("\xED\xB2") || text.starts_with("\xED\xB3");
    bytes += is_escape ? static_cast<char>(text[2] | (text[1] & 1) << 6) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return bytes;
}

/// Builds a Json from RapidJSON's events.
class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  /// Only a file has a `tally`.
  Builder(std::string_view text, Place root, JsonTally* tally = nullptr)
      : text_(text), root_(std::move(root)), tally_(tally) {}

  template <unsigned kFlags>
  rapidjson::ParseResult parse() {
    rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream_, *this);
    // RapidJSON takes a NUL byte for the end of its input.
    if (result && stream_.Tell() != text_.size()) {
      result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream_.Tell());
    }
    return result;
  }

  Json take() { return std::move(done_); }

  /// Offsets must come in rising order, but for the one of an error.
  Place place_at(std::size_t offset) {
    Place place{.source = root_.source};
    if (root_.line == 0) return place;
    if (offset < scanned_) scanned_ = line_ = line_start_ = 0;
    for (; scanned_ < std::min(offset, text_.size()); ++scanned_) {
      if (text_[scanned_] != '\n') continue;
      ++line_;
      line_start_ = scanned_ + 1;
    }
    place.line = line_ + 1;
    place.column = scanned_ - line_start_ + 1;
    return place;
  }

  // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method):
  // RapidJSON's names
  bool Null() { return scalar(Kind::kNull, "null"); }
  bool Bool(bool value) { return scalar(Kind::kBoolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned length, bool /*copy*/) {
    return scalar(Kind::kNumber, {text, length});
  }
  bool String(const char* text, unsigned length, bool /*copy*/) {
    return scalar(Kind::kString, {text, length});
  }
  bool StartObject() { return open(Kind::kObject); }
  bool StartArray() { return open(Kind::kArray); }
  bool EndObject(unsigned /*members*/) { return close(); }
  bool EndArray(unsigned /*elements*/) { return close(); }
  bool Key(const char* text, unsigned length, bool /*copy*/) {
    if (tally_ != nullptr && depth_ == 1) skipping_ = is_outcome(open_.back(), {text, length});
    if (skipping_) return true;
    count(0, length);
    key_.assign(text, length);
    key_offset_ = start_of(length + 2);
    // Here, since the rows may be over the limits of a config.
    if (tally_ != nullptr && depth_ == 1 && key_ == "rows") {
      throw Error(fmt::format(
          R"({}: a sweep's JSON has "rows", and is no config; save one row's "result" as a file, and name that)",
          place_at(key_offset_).describe()));
    }
    return true;
  }
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

 private:
  std::size_t start_of(std::size_t length) const {
    return stream_.Tell() - std::min(length, stream_.Tell());
  }

  void count(std::size_t values, std::size_t text_bytes) {
    if (tally_ == nullptr) return;
    tally_->values += values;
    tally_->text_bytes += text_bytes;
    if (tally_->values <= kMostValues && tally_->text_bytes <= kMostTextMebibytes * kMebibyte)
      return;
    throw Error(fmt::format(
        R"({}: a config, with those that it extends, may hold {} values and {} MiB of text; give a long input as {{"file": ...}})",
        place_at(start_of(text_bytes)).describe(), kMostValues, kMostTextMebibytes));
  }

  /// A member's place is its key's.
  Json begin(Kind kind, std::string_view text) {
    count(1, text.size());
    Json value{.kind = kind, .text = with_escaped_bytes(text)};
    if (open_.empty()) {
      value.place = std::make_shared<Place>(root_);
      return value;
    }
    const Json& parent = open_.back();
    const bool member = parent.is(Kind::kObject);
    const std::size_t length =
        std::max<std::size_t>(1, text.size() + (kind == Kind::kString ? 2 : 0));
    Place place = place_at(member ? key_offset_ : start_of(length));
    place.parent = parent.place;
    place.step = member ? "." + key_ : fmt::format("[{}]", parent.children.size());
    value.place = std::make_shared<Place>(std::move(place));
    if (member) {
      value.key = key_;
      if (!keys_.back().insert(key_).second) value.refuse("this key is given twice; keep one");
      if (parent.children.size() == kMostKeys)
        value.refuse(fmt::format("an object may have at most {} keys", kMostKeys));
    }
    return value;
  }

  bool scalar(Kind kind, std::string_view text) { return skipping_ || add(begin(kind, text)); }

  bool open(Kind kind) {
    if (depth_++ == kDeepestJson) {
      throw Error(fmt::format("{}: nested too deeply; keep to {} levels of objects and lists",
                              place_at(start_of(1)).describe(), kDeepestJson));
    }
    if (skipping_) return true;
    open_.push_back(begin(kind, ""));
    keys_.emplace_back();
    return true;
  }

  bool close() {
    if (depth_-- > open_.size()) return true;
    keys_.pop_back();
    Json value = std::move(open_.back());
    open_.pop_back();
    return add(std::move(value));
  }

  bool add(Json value) {
    if (open_.empty()) {
      done_ = std::move(value);
    } else {
      open_.back().children.push_back(std::move(value));
    }
    return true;
  }

  std::string_view text_;
  rapidjson::MemoryStream bytes_{text_.data(), text_.size()};
  Stream stream_{bytes_};
  Place root_;
  JsonTally* tally_;
  std::vector<Json> open_;
  std::vector<std::set<std::string>> keys_;  ///< Of each that is open.
  std::size_t depth_ = 0;                    ///< With what is skipped.
  bool skipping_ = false;
  Json done_;
  std::string key_;
  std::size_t key_offset_ = 0;
  std::size_t scanned_ = 0;
  std::size_t line_ = 0;
  std::size_t line_start_ = 0;
};

constexpr std::string_view kTooBig =
    "this number is too long for JSON; write it as a \"0x...\" string";

std::string explain(const rapidjson::ParseResult& result, std::string_view text) {
  const rapidjson::ParseErrorCode code = result.Code();
  if (const auto slip = slip_at(text, result.Offset())) return std::string(*slip);
  if (result.Offset() >= text.size() && code != rapidjson::kParseErrorDocumentEmpty) {
    return "broken JSON: it ends too early; close its last quote or bracket";
  }
  switch (code) {
    case rapidjson::kParseErrorDocumentEmpty:
      return R"(the file is empty; the least config is {"extends": "arm7tdmi"})";
    case rapidjson::kParseErrorStringInvalidEncoding:
      return "the file is not UTF-8 here; save it as UTF-8";
    case rapidjson::kParseErrorStringEscapeInvalid:
      return R"(broken JSON: this text has a line break, a tab or a lone backslash; write \n, \t or \\, and / in a path)";
    case rapidjson::kParseErrorNumberTooBig: return std::string(kTooBig);
    case rapidjson::kParseErrorValueInvalid:
    case rapidjson::kParseErrorObjectMissName:
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket:
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket:
      return fmt::format(
          "broken JSON: {} Check the commas and brackets, and put keys, text, quantities and 0x "
          "numbers in double quotes",
          rapidjson::GetParseError_En(code));
    default: return fmt::format("broken JSON: {} Mend it there", rapidjson::GetParseError_En(code));
  }
}

template <unsigned kFlags>
Json read(std::string_view text, const Place& root, JsonTally* tally = nullptr) {
  Builder builder(text, root, tally);
  const rapidjson::ParseResult result = builder.parse<kFlags>();
  if (!result) {
    throw Error(
        fmt::format("{}: {}", builder.place_at(result.Offset()).describe(), explain(result, text)));
  }
  return builder.take();
}

}  // namespace

Json read_json(std::string_view text, std::shared_ptr<const Origin> source, JsonTally& tally) {
  // RapidJSON ends a // comment only at an LF, and so does our count of lines.
  std::string with_line_feeds;
  if (text.find('\r') != std::string_view::npos) {
    with_line_feeds = text;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\r' && !text.substr(at).starts_with("\r\n")) with_line_feeds[at] = '\n';
    }
    text = with_line_feeds;
  }
  return read<kLenient>(text, {.source = std::move(source), .line = 1, .column = 1}, &tally);
}

Json read_json_value(std::string_view text, const std::shared_ptr<const Place>& place) {
  return read<kStrict>(text, *place);
}

Json read_json_or_text(std::string_view text, const std::shared_ptr<const Place>& place) {
  // With a quoted key it was meant as an object, and must not pass for text when it is broken.
  for (const char* opening : {"{\"", "{'", "{\u201C"}) {
    if (text.starts_with(opening)) return read<kLenient>(text, *place);
  }
  Builder builder(text, *place);
  const rapidjson::ParseResult result = text.starts_with('[') || text.starts_with('{')
                                            ? builder.parse<kLenient>()
                                            : builder.parse<kStrict>();
  if (result) return builder.take();
  Json value{.kind = Kind::kString, .text = std::string(text), .place = place};
  if (result.Code() == rapidjson::kParseErrorNumberTooBig &&
      text.find_first_not_of("0123456789") == std::string::npos) {
    value.refuse(kTooBig);
  }
  return value;
}

}  // namespace tandem
