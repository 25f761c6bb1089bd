#include "models/crypto/ecc/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace tandem::ecc {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"bit",     "command", "convert",  "else",  "end", "exponent_above", "exponent_bit", "for",
     "if",      "in",      "infinity", "let",   "m",   "negative",       "not",          "repeat",
     "restore", "routine", "while",    "SCALAR"});

bool is_keyword(std::string_view word) { return std::ranges::count(kKeywords, word) != 0; }

bool is_register(std::string_view word) {
  return word.size() > 1 && word.front() == 'r' &&
         word.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

}  // namespace

std::string_view Names::take_new(Words& words) const {
  const std::string_view name = words.name("a new name");
  if (is_keyword(name) || is_register(name) || scopes_.back().contains(name))
    words.refuse(fmt::format("{} already has a meaning; choose another name", quoted(name)));
  return name;
}

Operand Names::take(Words& words) const {
  constexpr std::string_view kWanted = "an operand, such as r3,";
  if (is_keyword(words.peek())) words.refuse_next(kWanted);
  const std::string_view name = words.name(kWanted);
  if (is_register(name)) {
    unsigned number = operands_;
    std::from_chars(name.begin() + 1, name.end(), number);
    if (number >= operands_)
      words.refuse(fmt::format("there is no {}; use r0 to r{}", quoted(name), operands_ - 1));
    return fixed(number);
  }
  for (std::size_t scope = scopes_.size(); scope-- > 0;) {
    if (const auto found = scopes_[scope].find(name); found != scopes_[scope].end())
      return found->second;
  }
  words.refuse(fmt::format(
      "{} is not defined; check its spelling, or give it a register with `let`", quoted(name)));
}

}  // namespace tandem::ecc
