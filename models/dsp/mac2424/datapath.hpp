#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "models/dsp/mac2424/instruction_set.hpp"

namespace tandem::mac2424 {

/// The low `bits` of a value, as a signed number.
constexpr std::int64_t wrapped(std::int64_t value, unsigned bits) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << (64 - bits)) >> (64 - bits);
}

struct Registers {
  std::array<std::int64_t, 2> accumulators{};
  /// By place, from kDataRegisters on.
  std::array<std::uint32_t, kMemories> cells{};
  /// The word that a LOOP, JUMP or CALL has read.
  std::int32_t operand = 0;

  // These follow from the mode.
  std::uint8_t word_bits = 24;
  std::uint8_t accumulator_bits = 52;
  /// Where in an accumulator a word lies.
  std::uint8_t word_shift = 0;

  bool has(Mode bit) const { return (cells[kMode] & bit) != 0; }
  bool has(Flag bit) const { return (cells[kFlags] & bit) != 0; }
  std::uint32_t pointer(unsigned index) const { return cells[kPointers + index]; }
  std::uint32_t modulo(unsigned index) const { return cells[kModulos + index]; }
  /// The bits of a pointer that count within its ring.
  std::uint32_t ring_mask(unsigned index) const { return std::bit_ceil(modulo(index)) - 1; }

  void set_mode(std::uint32_t mode) {
    cells[kMode] = mode;
    word_bits = has(kNarrow) ? 16 : 24;
    accumulator_bits = has(kNarrow) ? 40 : 52;
    word_shift = has(kFractional) ? word_bits : 0;
    for (std::int64_t& each : accumulators) each = wrapped(each, accumulator_bits);
  }
};

/// All that instructions work on.
struct Datapath {
  Registers registers{};
  /// X and Y. Each grows with its use, so that a copy costs only that much.
  std::array<std::vector<std::uint32_t>, 2> memories{};
  /// The size of each on the chip.
  std::uint32_t words = 0;

  std::vector<std::uint32_t>& memory_of(unsigned pointer) { return memories[pointer / 2]; }

  bool points_well(unsigned pointer) const {
    const std::uint32_t address = registers.pointer(pointer);
    const std::uint32_t modulo = registers.modulo(pointer);
    return address < words && (modulo == 0 || (address & registers.ring_mask(pointer)) < modulo);
  }
};

}  // namespace tandem::mac2424
