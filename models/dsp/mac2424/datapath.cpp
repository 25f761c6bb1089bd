#include "models/dsp/mac2424/datapath.hpp"

#include <algorithm>
#include <bit>

namespace tandem::mac2424 {
namespace {

std::uint32_t ring_start(std::uint32_t address, std::uint32_t length) {
  return address & -std::bit_ceil(length);
}

}  // namespace

bool Datapath::points_well(unsigned pointer) const {
  const std::uint32_t address = registers.pointer(pointer);
  const std::uint32_t length = registers.modulo(pointer);
  return address < words && (length == 0 || address - ring_start(address, length) < length);
}

std::uint32_t Datapath::moved(unsigned pointer, std::int32_t step) const {
  const std::uint32_t address = registers.pointer(pointer);
  const auto length = static_cast<std::int32_t>(registers.modulo(pointer));
  if (length == 0) return static_cast<std::uint16_t>(address + static_cast<std::uint32_t>(step));
  const std::uint32_t start = ring_start(address, registers.modulo(pointer));
  const std::int32_t offset = (static_cast<std::int32_t>(address - start) + step) % length;
  return start + static_cast<std::uint32_t>(offset < 0 ? offset + length : offset);
}

void Datapath::provide(unsigned pointer) {
  const std::uint32_t address = registers.pointer(pointer);
  if (address >= memory.size()) memory.resize(std::min(std::bit_ceil(address + 1), words));
}

void Datapath::open_window(unsigned pointer) {
  const std::uint32_t address = registers.pointer(pointer);
  const std::uint32_t length = registers.modulo(pointer);
  const auto existing = static_cast<std::uint32_t>(memory.size());
  const std::uint32_t first = length == 0 ? 0 : ring_start(address, length);
  const std::uint32_t end = length == 0 ? existing : std::min(first + length, existing);
  registers.windows[pointer] = address < end ? Window{first, end - first} : Window{};
}

}  // namespace tandem::mac2424
