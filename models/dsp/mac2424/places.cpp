#include "models/dsp/mac2424/places.hpp"

namespace tandem::mac2424 {

bool provide(Datapath& datapath, unsigned pointer) {
  if (!datapath.points_well(pointer)) return false;
  std::vector<std::uint32_t>& memory = datapath.memory_of(pointer);
  const std::uint32_t address = datapath.registers.pointer(pointer);
  if (address >= memory.size()) memory.resize(std::min(std::bit_ceil(address + 1), datapath.words));
  return true;
}

void advance_in_ring(Registers& registers, unsigned pointer, std::int32_t step) {
  const auto length = static_cast<std::int32_t>(registers.modulo(pointer));
  const std::uint32_t mask = registers.ring_mask(pointer);
  std::uint32_t& address = registers.cells[kPointers + pointer];
  std::int32_t offset = static_cast<std::int32_t>(address & mask) + step;
  if (offset < 0 || offset >= length) offset = (offset % length + length) % length;
  address = (address & ~mask) | static_cast<std::uint32_t>(offset);
}

}  // namespace tandem::mac2424
