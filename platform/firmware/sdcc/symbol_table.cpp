#include "platform/firmware/sdcc/symbol_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "platform/firmware/sdcc/cdb_info.hpp"

namespace tandem::sdcc {
namespace {

using Place = std::pair<Memory, std::uint32_t>;

/// The linker puts _ before a name of C.
std::string c_name(std::string_view name) {
  return std::string(name.substr(name.starts_with('_') ? 1 : 0));
}

/// Names that the compiler makes up, for parameters, locals, strings and initial values.
bool is_made_up(std::string_view name) {
  const auto parts = split(name, "_");
  const auto from_end = [&parts](std::size_t index) { return parts[parts.size() - index]; };
  constexpr std::uint32_t kOutermostBlock = 65536;  // As in main_i_65536_2.
  return name.starts_with("__xinit_") || name.starts_with("__str_") || name == "__tandem_marks" ||
         (parts.size() >= 3 && from_end(2) == "PARM") ||
         (parts.size() >= 4 && number(from_end(2), 10) >= kOutermostBlock) ||
         (parts.size() >= 4 && from_end(3).starts_with("sloc"));
}

Symbol variable(std::string name, Place place, std::uint32_t size, bool global) {
  Symbol symbol{.name = std::move(name),
                .kind = Symbol::Kind::kVariable,
                .address = place.second,
                .size = size,
                .global = global};
  switch (place.first) {
    case Memory::kExternal: break;
    case Memory::kCode: symbol.space = Symbol::Space::kCode; break;
    case Memory::kInternal: symbol.space = Symbol::Space::kInternalRam; break;
    case Memory::kBits:
      symbol.obstacle = "is a __bit, whose address SDCC does not record; declare it as bool";
      break;
    case Memory::kSfrs:
      symbol.obstacle = "is a special function register; copy it to or from a variable";
      break;
    case Memory::kUnknown:
      symbol.obstacle =
          "is an SFR or placed with __at, and a .map does not say in which memory; for a variable, "
          "build with --debug --peep-return";
  }
  return symbol;
}

Symbol function(std::string name, std::uint32_t address, bool global) {
  return {.name = std::move(name),
          .kind = Symbol::Kind::kFunction,
          .address = address,
          .size = 0,
          .global = global,
          .space = Symbol::Space::kCode};
}

bool holds_functions(const LinkerMap::Area& area) {
  return area.memory == Memory::kCode && area.name != "CONST" && area.name != "XINIT" &&
         area.name != "CABS";
}

class Table {
 public:
  Table(const Records& records, const Code& code) : records_(records), code_(code) {
    if (records.cdb) add_declarations(*records.cdb);
    if (records.map) {
      add_labels(*records.map);
      add_names(*records.map);
    }
    add_called_addresses();
  }

  Symbols symbols() {
    Symbols all;
    for (auto& [memory, symbol] : found_) {
      if (is_made_up(symbol.name)) continue;
      if (symbol.size == 0) measure(symbol, memory);
      all.add(symbol);
    }
    add_marks(all);
    return all;
  }

  std::vector<CdbInfo::Typed> types() const { return types_; }

 private:
  void add(Memory memory, Symbol symbol) {
    edges_.emplace(memory, symbol.address);
    taken_.emplace(symbol.name.substr(0, LinkerMap::kLongestName - 1), symbol.address);
    found_.emplace_back(memory, std::move(symbol));
  }

  void add_declarations(const CdbFile& cdb) {
    for (const auto& [key, declared] : cdb.declarations) {
      auto address = declared.address;
      // C may declare what assembly defines.
      if (!address && declared.global && records_.map)
        address = records_.map->address_of("_" + declared.name);
      if (!address && declared.memory != Memory::kBits) continue;
      if (!declared.type) {
        add(Memory::kCode, function(declared.name, address.value_or(0), declared.global));
        continue;
      }
      add(declared.memory,
          variable(declared.name, {declared.memory, address.value_or(0)},
                   static_cast<std::uint32_t>(declared.type->size), declared.global));
      types_.push_back({.variable = found_.back().second, .type = *declared.type});
    }
  }

  void add_labels(const LinkerMap& map) {
    std::set<std::pair<std::string_view, std::uint32_t>> globals;
    for (const LinkerMap::Name& name : map.names) globals.emplace(name.text, name.address);
    for (const Label& label : records_.labels) {
      const LinkerMap::Area* area = map.area(label.area);
      const bool global = globals.contains(
          {std::string_view(label.name).substr(0, LinkerMap::kLongestName), label.address});
      if (label.area == "BSEG") {
        add(Memory::kBits, variable(c_name(label.name), {Memory::kBits, 0}, 1, label.global));
      } else if (area != nullptr && !holds_functions(*area)) {
        add(area->memory,
            variable(c_name(label.name), {area->memory, label.address}, label.size, global));
      } else if (area != nullptr && (global || label.name.starts_with('_'))) {
        add(Memory::kCode, function(c_name(label.name), label.address, global));
      }
    }
  }

  void add_names(const LinkerMap& map) {
    std::map<std::string_view, int> uses;
    for (const LinkerMap::Name& name : map.names) ++uses[name.text];
    for (const LinkerMap::Area& area : map.areas) {
      if (area.contiguous && !area.name.starts_with("GSINIT"))
        edges_.emplace(area.memory, area.end());
    }
    for (const auto& [text, address, index] : map.names) {
      const LinkerMap::Area& area = map.areas[index];
      const bool is_linkers = !area.contiguous && (text.starts_with("l_") ||
                                                   text.starts_with("s_") || text == ".__.ABS.");
      if (is_linkers || is_debug_name(text) || taken_.contains({c_name(text), address})) continue;
      // The start-up code is one function, which falls through these.
      if (area.name.starts_with("GSINIT") && area.name != "GSINIT0") continue;
      Symbol symbol = holds_functions(area)
                          ? function(c_name(text), address, true)
                          : variable(c_name(text), {area.memory, address}, 0, true);
      symbol.name_may_be_cut = text.size() == LinkerMap::kLongestName && uses[text] == 1;
      if (uses[text] > 1) symbol.name += "...";
      add(area.memory, std::move(symbol));
    }
  }

  /// A static function may be in no record, and must not count as part of the one before it.
  void add_called_addresses() {
    for (std::uint32_t address = 0; address < code_.end(); ++address) {
      if (code_.at(address) != Code::kLongCall) continue;
      const std::uint32_t target = code_.target_of(address).value_or(0);
      if (code_.at(target - 1) == Code::kReturn || code_.at(target - 3) == Code::kLongJump)
        calls_.insert(target);
    }
  }

  void measure(Symbol& symbol, Memory memory) const {
    const auto next = edges_.upper_bound({memory, symbol.address});
    const std::uint32_t last = memory == Memory::kInternal ? 0x100 : Code::kBytes;
    std::uint32_t end = next != edges_.end() && next->first == memory ? next->second : last;
    if (symbol.kind == Symbol::Kind::kVariable) {
      // The gap may hold statics too, so it is the size only if nothing could be smaller.
      symbol.room = end > symbol.address ? end - symbol.address : 0;
      if (symbol.room == 1) symbol.size = 1;
      return;
    }
    end = end_of_function(symbol.address, end);
    symbol.size = end > symbol.address ? end - symbol.address : 0;
  }

  std::uint32_t end_of_function(std::uint32_t start, std::uint32_t next_edge) const {
    if (records_.cdb && std::ranges::binary_search(records_.cdb->instructions, start)) {
      const std::uint32_t last =
          std::ranges::lower_bound(records_.cdb->instructions, next_edge)[-1];
      return last + code_.length_at(last);
    }
    const auto call = calls_.upper_bound(start);
    return call == calls_.end() ? next_edge : std::min(*call, next_edge);
  }

  /// sw/drivers/region.h leaves "RB$name$1" and "RE$name$2", each on a NOP.
  void add_marks(Symbols& all) const {
    const auto add_mark = [&all](std::string_view name, std::uint32_t address) {
      if (!name.starts_with("RB$") && !name.starts_with("RE$")) return;
      const std::size_t end = name.find('$', 3);
      if (end == std::string::npos) return;  // The map has cut it.
      all.add({.name = fmt::format("__tandem_{}.{}.", name[1] == 'B' ? "begin" : "end",
                                   name.substr(3, end - 3)),
               .kind = Symbol::Kind::kLabel,
               .address = address,
               .size = 1,
               .global = false,
               .space = Symbol::Space::kCode});
    };
    if (records_.cdb) {
      for (const CdbFile::Link& link : records_.cdb->links) add_mark(link.name, link.address);
    } else if (records_.map) {
      for (const LinkerMap::Name& name : records_.map->names) add_mark(name.text, name.address);
    }
  }

  const Records& records_;
  const Code& code_;
  std::vector<std::pair<Memory, Symbol>> found_;
  std::vector<CdbInfo::Typed> types_;
  /// The names so far, as a map would cut them.
  std::set<std::pair<std::string, std::uint32_t>> taken_;
  /// Where something starts, or an area ends.
  std::set<Place> edges_;
  std::set<std::uint32_t> calls_;
};

}  // namespace

void add_symbols(const Records& records, const Code& code, ImageContents& contents) {
  Table table(records, code);
  contents.symbols = table.symbols();
  const std::map<std::uint32_t, SourceLine> no_lines;
  contents.debug_info =
      std::make_unique<CdbInfo>(table.types(), records.cdb ? records.cdb->lines : no_lines,
                                contents.symbols, Signatures(records, code));
}

}  // namespace tandem::sdcc
