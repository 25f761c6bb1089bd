#include "models/crypto/ecc/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "models/base/error.hpp"

namespace tandem::ecc {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_in_word(char character) {
  return is_digit(character) || character == '_' || (character >= 'a' && character <= 'z') ||
         (character >= 'A' && character <= 'Z');
}

std::string_view from_first_word(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

}  // namespace

Words::Words(std::string_view line, std::size_t line_number, std::size_t indentation)
    : rest_(from_first_word(line.substr(0, line.find('#')))),
      line_number_(line_number),
      indentation_(indentation) {
  if (line.find('\0') != std::string_view::npos)
    refuse("this is not plain text, but perhaps UTF-16; save the file as UTF-8");
  for (const std::string_view foreign : {"//", "/*", ";"}) {
    if (rest_.find(foreign) == std::string_view::npos) continue;
    refuse(
        fmt::format("{} has no meaning here; a statement stops at the end of the line, and a "
                    "comment starts with `#`",
                    quoted(foreign)));
  }
  const auto* const odd = std::ranges::find_if(rest_, [](char character) {
    return (character < ' ' || character > '~') && character != '\t';
  });
  if (odd != rest_.end()) {
    refuse(fmt::format("the character after {} is not plain ASCII; type it again, or remove it",
                       odd == rest_.begin() ? "the indentation" : quoted({rest_.begin(), odd})));
  }
}

std::string_view Words::peek() const {
  if (rest_.starts_with("==") || rest_.starts_with("!=")) return rest_.substr(0, 2);
  const auto letters = std::ranges::find_if_not(rest_, is_in_word) - rest_.begin();
  return rest_.substr(0, std::max<std::size_t>(letters, 1));
}

std::string_view Words::take() {
  const std::string_view word = peek();
  rest_ = from_first_word(rest_.substr(word.size()));
  return word;
}

bool Words::accept(std::string_view word) {
  if (peek() != word) return false;
  take();
  return true;
}

void Words::expect(std::string_view word) {
  if (!accept(word)) refuse_next(quoted(word));
}

void Words::expect_end() {
  if (!rest_.empty()) refuse_next("the end of the line, which holds one operation,");
}

std::string_view Words::name(std::string_view what) {
  if (rest_.empty() || !is_in_word(rest_.front()) || is_digit(rest_.front())) refuse_next(what);
  return take();
}

std::uint32_t Words::number(std::string_view what, std::uint32_t least, std::uint32_t most) {
  const std::string_view word = peek();
  if (word.empty() || !std::ranges::all_of(word, is_digit)) refuse_next(what);
  std::uint32_t value = 0;
  if (std::from_chars(word.begin(), word.end(), value).ec != std::errc() || value < least ||
      value > most) {
    refuse(fmt::format("{} is out of range; use {} to {}", quoted(word), least, most));
  }
  take();
  return value;
}

void Words::refuse(std::string_view problem) const {
  throw Error(fmt::format("line {}: {}", line_number_, problem));
}

void Words::refuse_next(std::string_view expected) const {
  refuse(rest_.empty() ? fmt::format("the line ends too early; add {}", expected)
                       : fmt::format("expected {} in place of {}", expected, quoted(peek())));
}

std::size_t indentation_of(std::string_view line, std::string_view text) {
  constexpr std::size_t kTab = 8;
  const std::string_view before(text.begin(), line.begin());
  std::size_t column = 0;
  for (const char blank : before.substr(before.find_last_not_of(" \t") + 1))
    column += blank == '\t' ? kTab - column % kTab : 1;
  return column;
}

std::string quoted(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  return fmt::format("`{}{}`", word.substr(0, kLongest), word.size() > kLongest ? "..." : "");
}

}  // namespace tandem::ecc
