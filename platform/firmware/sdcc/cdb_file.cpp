#include "platform/firmware/sdcc/cdb_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "models/base/text_lines.hpp"
#include "platform/firmware/sdcc/cdb_type.hpp"

namespace tandem::sdcc {
namespace {

/// "G$key" of "G$key$0_0$0".
std::string_view scope_and_name(std::string_view text) {
  return text.substr(0, text.find('$', text.find('$') + 1));
}

std::string as_module(std::string_view file_stem) {
  std::string name(file_stem);
  std::ranges::replace_if(name, [](unsigned char each) { return std::isalnum(each) == 0; }, '_');
  return name;
}

Memory memory_of(std::string_view letter) {
  if (letter == "C" || letter == "D") return Memory::kCode;
  if (letter == "F" || letter == "P") return Memory::kExternal;  // A page's address is whole.
  if (letter == "E" || letter == "G") return Memory::kInternal;
  if (letter == "I" || letter == "J") return Memory::kSfrs;
  return letter == "H" ? Memory::kBits : Memory::kUnknown;
}

/// From "Lmain.f$b$1_0$7({2}SI:S),B,1,-4".
void read_local(std::string_view text, CdbFile& cdb) {
  const auto parts = split(text, "()");
  const auto place = split(parts.back(), ",");
  if (parts.size() != 3 || place.size() < 3) return;
  CdbFile::Local local{.key = std::string(parts[0]),
                       .type = read_passed_type(parts[1]),
                       .memory = memory_of(place[0]),
                       .offset = {}};
  if (int offset = 0; place[1] == "1") {
    std::from_chars(place[2].begin(), place[2].end(), offset);
    local.offset = offset;
  }
  if (place[0] == "A") local.type = PassedType::unsupported("on the stack of --xstack");
  cdb.locals.push_back(std::move(local));
}

/// From "G$key$0_0$0({21}DA21d,SC:U),F,0,0". The scope of a static is F and its module.
bool read_declaration(std::string_view text, bool is_function, CdbFile& cdb) {
  if (text.starts_with('L')) {
    read_local(text, cdb);
    return true;
  }
  const auto parts = split(text, "()");
  if (parts.size() != 3) return false;
  const std::string_view key = scope_and_name(parts[0]);
  const auto names = split(key, "$");
  const auto place = split(parts[2], ",");
  if (names.size() != 2 || place.size() < 3) return false;

  CdbFile::Declaration declared{.name = std::string(names[1]),
                                .global = names[0] == "G",
                                .memory = memory_of(place[0]),
                                .type = {},
                                .address = {}};
  if (is_function) {
    declared.module = cdb.last_module;
    declared.result = read_passed_type(parts[1]);
  } else {
    if (parts[1].find("}DF,") != std::string::npos) return true;  // A prototype.
    declared.type = read_type(parts[1]);
    if (!declared.type) return false;
  }
  // Each module that declares it has a record, where an array may lack its length.
  const auto size = [](const CdbFile::Declaration& each) {
    return each.type ? each.type->size : 0;
  };
  const auto [known, is_new] = cdb.declarations.emplace(key, declared);
  if (!is_new && size(declared) > size(known->second)) known->second = std::move(declared);
  return true;
}

/// From "G$key$0_0$0:1A".
bool read_link(std::string_view text, std::size_t line, CdbFile& cdb) {
  const std::size_t colon = text.rfind(':');
  const auto address = number(text.substr(colon + 1), 16);
  if (colon == std::string::npos || !address) return false;
  cdb.links.push_back(
      {.name = std::string(text.substr(0, colon)), .address = *address, .line = line});
  return true;
}

bool read_record(std::string_view text, std::size_t line, CdbFile& cdb) {
  if (text.size() < 2 || text[1] != ':') return false;
  switch (text.front()) {
    case 'F':
    case 'S': return read_declaration(text.substr(2), text.front() == 'F', cdb);
    case 'L': return read_link(text.substr(2), line, cdb);
    case 'M':
      cdb.last_module = as_module(text.substr(2));
      cdb.compiled_modules.insert(cdb.last_module);
      return true;
    default: return text.front() == 'T';
  }
}

/// "A$main$120" is a line of assembly, and "C$main.c$7$1_0$2" one of C.
void follow_links(CdbFile& cdb) {
  // A C file's name has _ for each -, and that of its assembly has not.
  std::map<std::string, std::string> spellings;
  for (const CdbFile::Link& link : cdb.links) {
    const auto parts = split(link.name, "$");
    if (parts.size() < 3) continue;
    const auto line = static_cast<int>(number(parts[2], 10).value_or(0));
    if (parts[0] == "A") {
      // In written assembly, each use of a macro has such a line, even one that makes data.
      if (cdb.compiled_modules.contains(as_module(parts[1])))
        cdb.instructions.push_back(link.address);
      if (parts[1].find('-') == std::string::npos) continue;
      const std::string spelling = fmt::format("{}.c", parts[1]);
      std::string plain = spelling;
      std::ranges::replace(plain, '-', '_');
      spellings.emplace(plain, spelling);
    } else if (parts[0] == "C" && parts[1] != "region.h") {  // That has no code.
      // Of the lines at one address, only the last has made code.
      SourceLine& known = cdb.lines[link.address];
      if (line > known.line) known = {.file = std::string(parts[1]), .line = line};
    } else if (const auto declared = cdb.declarations.find(scope_and_name(link.name));
               declared != cdb.declarations.end()) {
      declared->second.address = link.address;
    }
  }
  std::ranges::sort(cdb.instructions);
  for (auto& [address, source] : cdb.lines) {
    if (spellings.contains(source.file)) source.file = spellings.at(source.file);
  }
}

}  // namespace

CdbFile CdbFile::read(const TextFile& file) {
  CdbFile cdb;
  TextLines lines(file.text);
  while (const auto line = lines.next()) {
    if (!read_record(*line, lines.number(), cdb)) {
      file.refuse(
          fmt::format("is damaged at line {}, which is no record of SDCC's", lines.number()));
    }
  }
  follow_links(cdb);
  return cdb;
}

}  // namespace tandem::sdcc
