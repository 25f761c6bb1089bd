#pragma once

#include <cstdint>

#include "models/cpu/engine/machine.hpp"

namespace tandem::arm {

/// Slots 0 to 15 are the registers of the present mode.
constexpr Slot kSp = 13;
constexpr Slot kLr = 14;
/// Holds a value only while an instruction that names it runs.
constexpr Slot kPc = 15;

// The flags are kept as they are cheapest to make.
constexpr Slot kNegative = 16;  ///< N is bit 31.
constexpr Slot kNonzero = 17;   ///< Z is set if this is 0.
constexpr Slot kCarry = 18;     ///< C, 0 or 1.
constexpr Slot kOverflow = 19;  ///< V is bit 31.

constexpr Slot kControl = 20;  ///< The CPSR's I, F and mode. T is bit 0 of the location.
constexpr Slot kSpsr = 21;
constexpr Slot kZero = 22;  ///< Stays 0: the base of an address that the decoder knows.

/// How many words the coprocessor moves.
constexpr Slot kCoprocessorWords = 24;

/// The link register that the last exception set, and the address where its handler returns to.
constexpr Slot kExceptionLink = 26;
constexpr Slot kExceptionReturn = 27;

/// Whichever of the two sets of r8 to r12 is not in use.
constexpr Slot kOtherHighRegisters = 28;
/// sp, lr and SPSR of each bank, as it was last left.
constexpr Slot kBanks = 33;

enum Mode : std::uint8_t {
  kUser = 0x10,
  kFiq = 0x11,
  kIrq = 0x12,
  kSupervisor = 0x13,
  kAbort = 0x17,
  kUndefined = 0x1B,
  kSystem = 0x1F,
};

constexpr std::uint32_t kModeBits = 0x1F;
constexpr std::uint32_t kThumbBit = 0x20;
constexpr std::uint32_t kFiqMasked = 0x40;
constexpr std::uint32_t kIrqMasked = 0x80;
constexpr std::uint32_t kControlBits = 0xFF;
constexpr std::uint32_t kFlagBits = 0xF000'0000;

constexpr bool is_thumb(std::uint32_t location) { return (location & 1) != 0; }
constexpr std::uint32_t address_of(std::uint32_t location) { return location & ~1U; }
constexpr std::uint32_t size_at(std::uint32_t location) { return is_thumb(location) ? 2 : 4; }
/// What an instruction reads as `pc`: two instructions on.
constexpr std::uint32_t pc_at(std::uint32_t location) {
  return address_of(location) + 2 * size_at(location);
}

struct Operands {
  Slot rd = 0;
  Slot rn = 0;
  Slot rm = 0;
  Slot rs = 0;
  std::uint32_t immediate = 0;
};

}  // namespace tandem::arm
