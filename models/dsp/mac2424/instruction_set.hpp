#pragma once

#include <cstdint>
#include <string>

#include "models/base/instruction_set.hpp"

/// docs/mac2424.md is the specification.
namespace tandem::mac2424 {

enum class Opcode : std::uint8_t {
  kNop = 1,
  kMove,
  kLoad,
  kAdd,
  kSub,
  kCompare,
  kMul,
  kMac,
  kMsu,
  kShift,
  kDivide,
  kNegate,
  kAbs,
  kRound,
  kLimit,
  kLoop,
  kJump,
  kCall,
  kReturn
};

/// The first of each run of places. Pointers are in the order X0, X1, Y0, Y1.
enum Place : std::uint8_t {
  kAccumulators = 0,
  kLowWords = 2,
  kHighWords = 4,
  kGuards = 6,
  kDataRegisters = 8,
  kData = 16,
  kMode = 18,
  kFlags = 19,
  kPointers = 20,
  kSteps = 24,
  kModulos = 28,
  kMemories = 32,
  kPlaceCount = 48
};
constexpr unsigned kPointerCount = 4;
/// Each pointer has a place for each thing that it can do after an access.
constexpr unsigned kPlacesOfPointer = 4;

constexpr std::uint32_t kUnsignedBit = 1 << 6;
/// In the field `s`, above a signed number.
constexpr std::uint32_t kNumberBit = 1 << 18;

enum Mode : std::uint8_t { kNarrow = 1, kFractional = 2, kSaturate = 4, kConvergent = 8 };
enum Flag : std::uint8_t { kZero = 1, kNegative = 2, kGuard = 4, kOverflow = 8 };

enum class Condition : std::uint8_t {
  kAlways,
  kIfZero,
  kIfNotZero,
  kIfNegative,
  kIfNotNegative,
  kIfPositive,
  kIfNotPositive,
  kIfGuard,
  kIfOverflow
};

constexpr unsigned kAccumulatorShift = 5;
constexpr unsigned kTShift = 6;
constexpr unsigned kSShift = 13;

/// With all bits set but its code, any instruction is refused, and can still be named.
constexpr std::uint32_t kSpoiled = ~0U << kAccumulatorShift;
constexpr bool is_spoiled(std::uint32_t word) { return (word & kSpoiled) == kSpoiled; }

inline const Field kCodeField{"code", 0, kAccumulatorShift, ""};
inline const Field kAccumulatorField{"acc", kAccumulatorShift, 1, ""};
inline const Field kTField{"t", kTShift, 7, ""};
inline const Field kSField{"s", kSShift, 19, ""};
inline const Field kLengthField{"length", kTShift, 7, ""};
inline const Field kConditionField{"condition", kTShift, 7, ""};

constexpr bool multiplies(Opcode opcode) {
  return opcode >= Opcode::kMul && opcode <= Opcode::kMsu;
}

constexpr bool takes_whole_accumulators(Opcode opcode) {
  return (opcode >= Opcode::kLoad && opcode <= Opcode::kCompare) || opcode == Opcode::kDivide;
}

constexpr std::uint32_t move_instruction(std::uint32_t t, std::uint32_t s) {
  return static_cast<std::uint32_t>(Opcode::kMove) | t << kTShift | s << kSShift;
}

/// The constant in a field `s` that has kNumberBit.
constexpr std::int32_t number_in(std::uint32_t s) {
  return static_cast<std::int32_t>(s << 14) >> 14;
}

const InstructionSet& instruction_set();
/// Null for an unknown code.
const Mnemonic* mnemonic_of(std::uint32_t word);
/// As firmware would write it, without the prefix.
std::string spell(std::uint32_t word);
std::string spell_place(std::uint32_t place);

}  // namespace tandem::mac2424
