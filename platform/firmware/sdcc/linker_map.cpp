#include "platform/firmware/sdcc/linker_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "models/base/text_lines.hpp"
#include "platform/firmware/sdcc/code.hpp"

namespace tandem::sdcc {
namespace {

using Words = std::span<const std::string_view>;

/// From "XSEG 00000001 00000073 = 115. bytes (REL,CON,XDATA)".
std::optional<LinkerMap::Area> read_area(Words words) {
  if (words.size() < 7) return std::nullopt;
  const auto address = number(words.last(6)[0], 16);
  const auto size = number(words.last(6)[1], 16);
  if (!address || !size || *address > Code::kBytes || *size > Code::kBytes) return std::nullopt;
  const auto has = [attributes = split(words.back(), "(,)")](std::string_view attribute) {
    return std::ranges::count(attributes, attribute) != 0;
  };
  Memory memory = has("ABS") ? Memory::kUnknown : Memory::kInternal;
  if (has("CODE")) memory = Memory::kCode;
  if (has("XDATA")) memory = Memory::kExternal;
  if (has("BIT")) memory = Memory::kBits;
  return LinkerMap::Area{.name = std::string(words.front()),
                         .address = *address,
                         .size = *size,
                         .memory = memory,
                         // Internal RAM is packed, wherever a module's part fits.
                         .contiguous = !has("ABS") && (has("CODE") || has("XDATA"))};
}

/// From "D: 00000003 _key main", where the first and the last may be missing.
bool read_name(Words words, LinkerMap& map) {
  if (words.front().ends_with(':')) words = words.subspan(1);
  const auto address = words.size() < 2 ? std::nullopt : number(words.front(), 16);
  if (!address || map.areas.empty()) return false;
  const LinkerMap::Area& area = map.areas.back();
  if (area.contiguous && (*address < area.address || *address > area.end())) return false;
  map.names.push_back(
      {.text = std::string(words[1]), .address = *address, .area = map.areas.size() - 1});
  return true;
}

bool read_table_line(Words words, LinkerMap& map) {
  if (words.size() >= 2 && words.last(2).front() == "bytes") {
    const auto area = read_area(words);
    // An area's heading is repeated on each page.
    if (area && (map.areas.empty() || map.areas.back().name != area->name))
      map.areas.push_back(*area);
    return area.has_value();
  }
  const std::string_view first = words.front();
  const bool is_name = (first.size() == 2 && first.back() == ':') || first.starts_with("00");
  return !is_name || read_name(words, map);
}

/// After the tables.
void read_closing_line(std::string_view line, Words words, LinkerMap& map) {
  if (words.size() == 4 && words[0] == "Tandem" && words[1] == "seal") {
    map.seal = {.size = number(words[2], 16).value_or(0), .crc = number(words[3], 16).value_or(0)};
  } else if (line.find("[ crtstart.rel ]") != std::string::npos) {
    map.has_library_start_up = true;
  } else if (const auto end = line.find(".rel"); end != std::string::npos && line[0] != '[') {
    map.objects.emplace_back(line.substr(0, end + 4));
  }
}

}  // namespace

std::optional<LinkerMap> LinkerMap::read(const TextFile& file) {
  if (file.text.find("ASxxxx Linker") == std::string::npos) return std::nullopt;
  LinkerMap map;
  bool in_tables = true;
  TextLines lines(file.text);
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = split(*line);
    if (words.empty()) continue;
    if (!in_tables) {
      read_closing_line(*line, words, map);
    } else if (line->starts_with("Files Linked")) {
      in_tables = false;
    } else if (!read_table_line(words, map)) {
      file.refuse(fmt::format("is damaged at line {}, which is no area and no name within one",
                              lines.number()));
    }
  }
  if (in_tables) {
    file.refuse(
        fmt::format(R"(is cut off: it ends at line {}, before "Files Linked")", lines.number()));
  }
  // Only the 8051's linker tells the size of the internal RAM.
  return map.address_of("l_IRAM") ? std::optional(std::move(map)) : std::nullopt;
}

const LinkerMap::Area* LinkerMap::area(std::string_view name) const {
  const auto found = std::ranges::find(areas, name, &Area::name);
  return found == areas.end() ? nullptr : &*found;
}

std::optional<std::uint32_t> LinkerMap::address_of(std::string_view name) const {
  const auto found = std::ranges::find(names, name, &Name::text);
  return found == names.end() ? std::nullopt : std::optional(found->address);
}

}  // namespace tandem::sdcc
