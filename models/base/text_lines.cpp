#include "models/base/text_lines.hpp"

#include <algorithm>

namespace tandem {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// DOS ends a file with Ctrl-Z, and XMODEM pads one with it.
bool is_padding(char character) {
  return character == ' ' || character == '\t' || character == '\r' || character == '\n' ||
         character == '\x1A';
}

}  // namespace

TextLines::TextLines(std::string_view text) : rest_(text) {
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  while (!rest_.empty() && is_padding(rest_.back())) rest_.remove_suffix(1);
}

std::optional<std::string_view> TextLines::next() {
  while (!rest_.empty()) {
    ++number_;
    std::string_view line(rest_.begin(), std::ranges::find_if(rest_, [](char character) {
                            return character == '\r' || character == '\n';
                          }));
    rest_.remove_prefix(line.size());
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    while (!line.empty() && is_padding(line.front())) line.remove_prefix(1);
    while (!line.empty() && is_padding(line.back())) line.remove_suffix(1);
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

}  // namespace tandem
