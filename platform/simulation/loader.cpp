#include "platform/simulation/loader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/firmware/cortex_m.hpp"

namespace tandem {
namespace {

std::string list_memories(const CoreView& view) {
  std::vector<std::string> memories;
  for (const MapEntry& entry : view.memory_map) {
    if (entry.kind == MapEntry::Kind::kRegisters) continue;
    memories.push_back(
        fmt::format(R"("{}" at {:#010x} to {:#010x})", entry.name(), entry.base, entry.end() - 1));
  }
  return memories.empty() ? "none" : fmt::format("{}", fmt::join(memories, ", "));
}

void require_memory(const Image& image, const CoreView& view, std::string_view part,
                    std::uint32_t code_address, std::uint64_t size) {
  const std::uint64_t base = view.core.code_base();
  const std::uint64_t address = base + code_address;
  if (view.is_in_memory(address, size)) return;
  const std::string origin =
      base == 0 ? ""
                : fmt::format(R"(these are bus addresses, where the core's "code_base" puts code )"
                              "address 0 at {:#010x}, so the file's {:#06x} is {:#010x}; ",
                              base, code_address, address);
  image.refuse(
      fmt::format("does not fit: its {} at {:#010x} to {:#010x} is outside the memories ({}); "
                  "{}change {}, or {}",
                  part, address, address + size - 1, list_memories(view), origin,
                  base == 0 ? "them" : R"(the memories or "code_base")",
                  image.format() == ImageFormat::kRawBinary
                      ? R"(the core's "load_address", where a raw binary goes)"
                      : "link for them as `tandem build` does"));
}

/// In the core's code addresses.
std::uint32_t load_address(const CoreView& view) {
  const std::uint32_t origin = view.core.code_base();
  const auto first = std::ranges::find_if(view.memory_map, [origin](const MapEntry& entry) {
    return entry.kind != MapEntry::Kind::kRegisters && entry.base >= origin;
  });
  return static_cast<std::uint32_t>(
      view.config.number("load_address")
          .value_or(first == view.memory_map.end() ? 0 : first->base - origin));
}

void refuse_cortex_m(const Image& image, const CoreView& view) {
  if (image.format() == ImageFormat::kElf ||
      !starts_with_cortex_m_vectors(image.segments().front()))
    return;
  image.refuse(fmt::format(
      "starts with the vector table of an ARM Cortex-M, and the core runs {}; build it for this "
      R"(core, as `tandem build` does, or if it was, set the core's "reset_pc")",
      view.core.architecture()));
}

void start_at_reset_pc(std::uint32_t reset_pc, const Json& written, const CoreView& view) {
  const std::uint32_t address = view.core.address_of(reset_pc);
  const std::uint64_t on_bus = std::uint64_t{view.core.code_base()} + address;
  if (!view.is_in_memory(on_bus, 1)) {
    const std::string moved =
        on_bus == address ? "" : fmt::format(R"(, which "code_base" puts at {:#010x},)", on_bus);
    written.refuse(fmt::format("{:#010x}{} is outside the memories ({}); use an address in one",
                               reset_pc, moved, list_memories(view)));
  }
  view.core.start_at(reset_pc);
  if (view.core.pc() != address) {
    written.refuse(fmt::format(
        "no instruction can start at {:#010x}; align it, or for Thumb code add 1", reset_pc));
  }
}

/// Semihosting offers a C library the RAM that lies above the image.
void offer_free_memory(const Image& image, const CoreView& view) {
  std::uint64_t best_begin = 0;
  std::uint64_t best_end = 0;
  for (const MapEntry& ram : view.memory_map) {
    if (ram.kind != MapEntry::Kind::kRam) continue;
    std::uint64_t begin = ram.base;
    for (const Segment& segment : image.segments()) {
      if (segment.run_address < ram.end())
        begin = std::max(begin, std::uint64_t{segment.run_address} + segment.run_size);
    }
    // A C library's heap starts where its data ends, so that RAM comes before any other.
    const bool holds_image = begin != ram.base;
    if (holds_image || best_end == 0) {
      best_begin = begin;
      best_end = ram.end();
    }
  }
  // Only an ELF file says where its .bss ends. 0 means "unknown" to the library, which then goes by
  // its linker's symbols.
  if (image.format() != ImageFormat::kElf) best_begin = 0;
  constexpr std::uint64_t kAlignment = 8;
  view.core.semihosting().set_free_memory(
      static_cast<std::uint32_t>((best_begin + kAlignment - 1) & ~(kAlignment - 1)),
      static_cast<std::uint32_t>(best_end & ~(kAlignment - 1)));
}

/// Bus addresses, without `end`.
struct Extent {
  std::uint64_t begin;
  std::uint64_t end;
};

/// Where in `memory` an image is loaded or runs, beside `neighbour`. They are sorted by `begin`.
std::vector<Extent> extents(const MapEntry& memory, const Image& own, const CoreView& view,
                            const Image& neighbour) {
  std::vector<Extent> all;
  const auto add = [&](std::uint64_t address, std::uint64_t size) {
    const Extent within{.begin = std::max(address, memory.base),
                        .end = std::min(address + size, memory.end())};
    if (within.begin < within.end) all.push_back(within);
  };
  const std::uint64_t base = view.core.code_base();
  for (const auto& [address, size] : own.external_data()) add(address, size);
  for (const Segment& segment : own.segments()) {
    // Both images may describe what they share, in a section that is not loaded.
    const auto is_twin = [&segment](const Segment& each) {
      return each.bytes.empty() && each.run_address == segment.run_address &&
             each.run_size == segment.run_size;
    };
    if (segment.bytes.empty() && std::ranges::any_of(neighbour.segments(), is_twin)) continue;
    add(base + segment.load_address, segment.bytes.size());
    add(base + segment.run_address, segment.run_size);
  }
  std::ranges::sort(all, {}, &Extent::begin);
  return all;
}

/// In one pass, since a HEX file may have a segment for each line.
std::optional<std::uint64_t> first_in_both(std::span<const Extent> left,
                                           std::span<const Extent> right) {
  while (!left.empty() && !right.empty()) {
    if (left.front().end <= right.front().begin) {
      left = left.subspan(1);
    } else if (right.front().end <= left.front().begin) {
      right = right.subspan(1);
    } else {
      return std::max(left.front().begin, right.front().begin);
    }
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Image> load_image(const CoreView& view) {
  const ComponentConfig& core = view.config;
  auto image = std::make_unique<Image>(*core.written.find("firmware"), view.core.architecture(),
                                       load_address(view));
  const std::optional<std::uint64_t> reset_pc = core.number("reset_pc");
  // This is a guess, which `reset_pc` overrules.
  if (!reset_pc) refuse_cortex_m(*image, view);
  for (const Segment& segment : image->segments()) {
    require_memory(*image, view, "segment", segment.load_address, segment.bytes.size());
    require_memory(*image, view, "segment", segment.run_address, segment.run_size);
    view.core.memory().poke(view.core.code_base() + segment.load_address, segment.bytes);
  }
  if (reset_pc) {
    start_at_reset_pc(static_cast<std::uint32_t>(*reset_pc), *core.written.find("reset_pc"), view);
  } else {
    require_memory(*image, view, "entry point", view.core.address_of(image->entry()), 1);
    view.core.start_at(image->entry());
  }
  offer_free_memory(*image, view);
  for (const Symbol& symbol : image->symbols().all()) {
    if (symbol.name == "tohost" && symbol.space == Symbol::Space::kBus)
      view.core.set_tohost(symbol.address);
  }
  return image;
}

void refuse_clash(const Image& image, const CoreView& view, const Image& other,
                  const CoreView& other_view) {
  if (image.file_bytes() == other.file_bytes()) return;
  for (const MapEntry& memory : view.memory_map) {
    if (memory.placement.owner != nullptr) continue;
    const auto first = first_in_both(extents(memory, image, view, other),
                                     extents(memory, other, other_view, image));
    if (!first) continue;
    image.refuse(fmt::format(
        R"(and the firmware of "{}" both need {:#010x} in "{}"; link them apart, or give each core a memory with itself as the "owner")",
        other_view.config.name(), *first, memory.name()));
  }
}

}  // namespace tandem
