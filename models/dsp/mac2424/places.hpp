#pragma once

#include <algorithm>
#include <cstdint>

#include "models/dsp/mac2424/operation.hpp"

/// How each kind of place is checked, read and written.
namespace tandem::mac2424 {

constexpr unsigned kControlBits = 16;

/// The nearest signed number of `bits` bits.
template <class Number>
constexpr std::int64_t limited(Number value, unsigned bits) {
  const Number most = (Number{1} << (bits - 1)) - 1;
  return static_cast<std::int64_t>(std::clamp(value, -most - 1, most));
}

constexpr std::int64_t extended(std::int64_t value, unsigned bits, bool is_unsigned) {
  return is_unsigned ? value & ((std::int64_t{1} << bits) - 1) : wrapped(value, bits);
}

/// Where AL, AH, AG or one of B's lies in its accumulator.
struct Part {
  unsigned low_bit;
  unsigned bits;

  Part(const Registers& registers, unsigned place)
      : low_bit((place - kLowWords) / 2 * registers.word_bits),
        bits(std::min<unsigned>(registers.word_bits, registers.accumulator_bits - low_bit)) {}
};

/// Makes the word that a pointer names exist, unless the pointer is bad.
bool provide(Datapath& datapath, unsigned pointer);
void advance_in_ring(Registers& registers, unsigned pointer, std::int32_t step);

/// The word in memory, or null if the pointer is bad.
inline std::uint32_t* locate(Datapath& datapath, unsigned pointer) {
  std::vector<std::uint32_t>& memory = datapath.memory_of(pointer);
  const std::uint32_t address = datapath.registers.pointer(pointer);
  const bool plain = address < memory.size() && datapath.registers.modulo(pointer) == 0;
  return plain || provide(datapath, pointer) ? &memory[address] : nullptr;
}

template <Kind kKind>
void advance(Registers& registers, const Operand& operand) {
  if constexpr (kKind == Kind::kMemory) {
    const std::int32_t step =
        operand.advance == Advance::kByStep
            ? static_cast<std::int16_t>(registers.cells[kSteps + operand.index])
            : static_cast<int>(operand.advance == Advance::kUp) -
                  static_cast<int>(operand.advance == Advance::kDown);
    if (registers.modulo(operand.index) != 0) [[unlikely]]
      return advance_in_ring(registers, operand.index, step);
    std::uint32_t& pointer = registers.cells[kPointers + operand.index];
    pointer = static_cast<std::uint16_t>(pointer + static_cast<std::uint32_t>(step));
  }
}

/// `cell` is what `locate` gave, for a place in memory.
template <Kind kKind>
std::int64_t read_word(Registers& registers, const Operand& operand, const std::uint32_t* cell) {
  const std::int64_t accumulator = registers.accumulators[operand.index % 2];
  if constexpr (kKind == Kind::kAccumulator) {
    const std::int64_t exact = accumulator >> registers.word_shift;
    const std::int64_t word = wrapped(exact, registers.word_bits);
    if (word == exact || !registers.has(kSaturate)) return word;
    registers.cells[kFlags] |= kOverflow;
    return limited(exact, registers.word_bits);
  } else if constexpr (kKind == Kind::kPart) {
    const Part part(registers, operand.index);
    return extended(accumulator >> part.low_bit, part.bits, operand.is_unsigned);
  } else {
    return extended(kKind == Kind::kMemory ? *cell : registers.cells[operand.index],
                    kKind == Kind::kControl ? kControlBits : registers.word_bits,
                    operand.is_unsigned);
  }
}

template <Kind kKind>
void write_word(Registers& registers, const Operand& operand, std::uint32_t* cell,
                std::int64_t value) {
  constexpr std::uint32_t kModeAndFlagBits = 0xF;
  const auto bits = static_cast<std::uint32_t>(value);
  if constexpr (kKind == Kind::kPart) {
    const Part part(registers, operand.index);
    const std::int64_t mask = ((std::int64_t{1} << part.bits) - 1) << part.low_bit;
    std::int64_t& accumulator = registers.accumulators[operand.index % 2];
    accumulator =
        wrapped((accumulator & ~mask) | (value << part.low_bit & mask), registers.accumulator_bits);
  } else if constexpr (kKind == Kind::kControl) {
    if (operand.index == kMode) return registers.set_mode(bits & kModeAndFlagBits);
    registers.cells[operand.index] =
        operand.index == kFlags ? bits & kModeAndFlagBits : static_cast<std::uint16_t>(bits);
  } else {
    // No read looks above bit 23, except that of the host, which gets the number's sign from there.
    (kKind == Kind::kMemory ? *cell : registers.cells[operand.index]) = bits;
  }
}

}  // namespace tandem::mac2424
