#include "platform/firmware/sdcc/listing.hpp"

#include <algorithm>

#include "models/base/text_lines.hpp"

namespace tandem::sdcc {
namespace {

/// How many bytes a directive takes, if it is one for data.
std::optional<std::uint32_t> data_bytes(std::string_view directive, std::string_view operands) {
  if (directive == ".ascii") {
    const std::size_t quoted = operands.rfind('"') - operands.find('"');
    return quoted == 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(quoted - 1));
  }
  operands = operands.substr(0, operands.find(';'));
  const auto count = static_cast<std::uint32_t>(std::ranges::count(operands, ',') + 1);
  if (directive == ".db" || directive == ".byte") return count;
  if (directive == ".dw" || directive == ".word") return 2 * count;
  const auto words = split(operands);
  if (directive != ".ds" || words.size() != 1) return std::nullopt;
  return words[0].starts_with("0x") ? number(words[0].substr(2), 16) : number(words[0], 10);
}

}  // namespace

std::vector<Label> read_listing(const TextFile& file) {
  std::vector<Label> labels;
  std::string area;
  TextLines lines(file.text);
  while (const auto line = lines.next()) {
    // The address, some bytes and the line's number come before the source.
    const auto words = split(*line);
    auto word = std::ranges::find_if(words, [](auto each) { return !number(each, 16); });
    if (word == words.end()) continue;
    const std::uint32_t address = number(words.front(), 16).value_or(0);
    if (word->ends_with(':') && !word->ends_with("$:")) {
      labels.push_back({.name = std::string(word->substr(0, word->find(':'))),
                        .area = area,
                        .global = word->ends_with("::"),
                        .address = address,
                        .size = 0});
      if (++word == words.end()) continue;
    }
    if (*word == ".area" && word + 1 != words.end()) {
      area = word[1].substr(0, word[1].find('('));
    } else if (const auto bytes = data_bytes(*word, {word->end(), line->end()})) {
      if (!labels.empty() && labels.back().area == area &&
          labels.back().address + labels.back().size == address)
        labels.back().size += *bytes;
    }
  }
  // The compiler's listing ends in this area. One that is cut off may end within a variable.
  if (area != "CABS" && !labels.empty()) labels.pop_back();
  return labels;
}

}  // namespace tandem::sdcc
