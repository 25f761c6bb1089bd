#include "platform/config/json_slips.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

namespace tandem {
namespace {

struct Slip {
  std::vector<std::string_view> beginnings;
  std::string_view message;
};

bool splits_a_number(std::string_view before, std::string_view rest) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  return before.size() >= 2 && before.ends_with(',') && is_digit(before[before.size() - 2]) &&
         !rest.empty() && is_digit(rest.front());
}

}  // namespace

std::optional<std::string_view> slip_at(std::string_view text, std::size_t offset) {
  static const std::vector<Slip> kSlips{
      {{"\u201C", "\u201D", "\u201E", "\u2018", "\u2019", "\u00AB", "\u00BB"},
       "broken JSON: this is a curly quote; use straight double quotes (\")"},
      {{"'"}, "broken JSON: this is a single quote; use double quotes"},
      {{"\u00A0", "\u202F", "\u2009", "\u3000", "\u200B", "\uFEFF"},
       "broken JSON: this is a no-break or invisible space, outside quotes; type a plain one"},
      {{"#"}, "broken JSON: # starts no comment; use //"},
      {{"```"}, "broken JSON: this is a Markdown fence; remove its line"},
      {{"True", "False", "None"}, "broken JSON: this word is Python's; write true, false or null"},
      {{"NaN", "Infinity"}, R"(broken JSON: it has no such number; write "nan" or "inf")"}};

  if (text.starts_with("\177ELF"))
    return "this is firmware, not a config; name a config, and give this file to --firmware";
  // With a byte-order mark or without, the upper half of the first character is zero.
  const std::string_view zeros("\0\0", 2);
  if (text.size() >= 4 && text.starts_with(zeros) != text.substr(2).starts_with(zeros))
    return "the file is UTF-32; save it as UTF-8";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      std::ranges::count(text.substr(0, 4), '\0') == 2)
    return "the file is UTF-16; save it as UTF-8";
  const std::string_view before = text.substr(0, offset);
  const std::string_view rest = text.substr(before.size());
  if (splits_a_number(before, rest))
    return "broken JSON: a number has no comma; use a point for decimals, and nothing between "
           "thousands";
  for (const Slip& slip : kSlips) {
    if (std::ranges::any_of(slip.beginnings, [rest](auto each) { return rest.starts_with(each); }))
      return slip.message;
  }
  return std::nullopt;
}

}  // namespace tandem
