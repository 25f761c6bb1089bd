#include "platform/firmware/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "platform/config/suggest.hpp"

namespace tandem {
namespace {

/// "f.part.0" for "f.part.0.isra.1", and "f" for that. "f.cold" is no clone: it is jumped to from
/// within a call.
std::optional<std::string_view> cloned_from(std::string_view name) {
  static constexpr std::array<std::string_view, 4> kMarks{".part.", ".constprop.", ".isra.",
                                                          ".lto_priv."};
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (const std::string_view mark : kMarks) {
    if (stem != name && stem.ends_with(mark)) return stem.substr(0, stem.size() - mark.size());
  }
  return std::nullopt;
}

std::string_view plain_name(std::string_view name) {
  while (const auto original = cloned_from(name)) name = *original;
  return name;
}

std::uint32_t stated_size(std::string_view digits, const Symbol& variable, const Json& named_by) {
  std::uint32_t size = 0;
  const bool is_number = std::from_chars(digits.begin(), digits.end(), size).ptr == digits.end();
  if (variable.size != 0 && (!is_number || size != variable.size)) {
    named_by.refuse(
        fmt::format(R"("{}" has {} bytes; write only its name)", variable.name, variable.size));
  }
  if (variable.size == 0 && (!is_number || size == 0 || size > variable.room)) {
    named_by.refuse(fmt::format(R"("{}" has room for {} bytes; state a size from 1 to that)",
                                variable.name, variable.room));
  }
  return size;
}

}  // namespace

std::vector<std::uint32_t> Symbols::entries(std::string_view name) const {
  std::vector<std::uint32_t> addresses;
  for (const Symbol& symbol : symbols_) {
    if (symbol.kind != Symbol::Kind::kVariable && symbol.is_named(name))
      addresses.push_back(symbol.address);
  }
  return addresses;
}

std::vector<std::uint32_t> Symbols::entries_with_clones(std::string_view name) const {
  std::vector<std::uint32_t> addresses;
  for (const Symbol& symbol : symbols_) {
    if (symbol.kind != Symbol::Kind::kVariable &&
        (symbol.is_named(name) || plain_name(symbol.name) == name))
      addresses.push_back(symbol.address);
  }
  return addresses;
}

const Symbol* Symbols::function_at(std::uint32_t address) const {
  const Symbol* nearest = nullptr;
  for (const Symbol& symbol : symbols_) {
    if (symbol.address > address) continue;
    if (symbol.kind == Symbol::Kind::kFunction && address - symbol.address < symbol.size)
      return &symbol;
    if (nearest == nullptr || symbol.address > nearest->address) nearest = &symbol;
  }
  // Assembly often gives no size: it then reaches to the next symbol.
  return nearest != nullptr && nearest->kind != Symbol::Kind::kVariable && nearest->size == 0
             ? nearest
             : nullptr;
}

Symbol Symbols::variable(std::string_view name, const Json& named_by,
                         std::string_view image) const {
  const std::string_view plain = name.substr(0, name.find('@'));
  Symbol symbol = find_variable(plain, named_by, image);
  symbol.name = plain;
  if (!symbol.obstacle.empty()) named_by.refuse(fmt::format(R"("{}" {})", plain, symbol.obstacle));
  if (plain != name) {
    symbol.size = stated_size(name.substr(plain.size() + 1), symbol, named_by);
  } else if (symbol.size == 0 && symbol.room != 0) {
    named_by.refuse(fmt::format(
        R"({0} gives "{1}" no size, only room for {2} bytes{3}{4}; or state its size, as in "{1}@{2}")",
        image, plain, symbol.room, gap_.empty() ? "; declare it in C, with --debug" : ": ", gap_));
  }
  return symbol;
}

const Symbol& Symbols::find_variable(std::string_view name, const Json& named_by,
                                     std::string_view image) const {
  std::vector<const Symbol*> found;
  for (const Symbol& symbol : symbols_) {
    if (symbol.kind != Symbol::Kind::kVariable || !symbol.is_named(name)) continue;
    if (symbol.global) return symbol;
    found.push_back(&symbol);
  }
  if (found.size() == 1) return *found.front();
  if (found.empty())
    named_by.refuse(fmt::format(R"({} has no variable "{}"; {})", image, name,
                                advice(name, Symbol::Kind::kVariable)));
  named_by.refuse(
      fmt::format(R"({} has {} static variables named "{}"; make the one you mean global)", image,
                  found.size(), name));
}

void Symbols::refuse_function(const Json& name, std::string_view image) const {
  name.refuse(fmt::format(R"({} has no function "{}" ({}); {})", image, name.text,
                          from_sdcc_
                              ? "SDCC names none that is inline, and a static one only with --debug"
                              : "one that was inlined needs __attribute__((noinline))",
                          advice(name.text, Symbol::Kind::kFunction)));
}

std::string Symbols::advice(std::string_view name, Symbol::Kind kind) const {
  if (symbols_.empty()) return "it has no symbols at all, so use a file that was not stripped";
  std::vector<std::string> known;
  for (const Symbol& symbol : symbols_) {
    if (symbol.kind == kind && !symbol.name.starts_with('_'))
      known.emplace_back(plain_name(symbol.name));
  }
  const std::string suggestion = suggest(name, known);
  return gap_.empty() ? suggestion : fmt::format("{} ({})", suggestion, gap_);
}

}  // namespace tandem
