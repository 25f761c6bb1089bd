#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tandem::ecc {

/// The number of an operand register, for a scanned bit of 0 and of 1. That indirection lets a
/// ladder do the same operations for both.
using Operand = std::array<std::uint16_t, 2>;

constexpr Operand fixed(unsigned number) {
  return {static_cast<std::uint16_t>(number), static_cast<std::uint16_t>(number)};
}

/// Numbers from here up stand for a routine's parameters, or for a command's TO, A and B.
constexpr std::uint16_t kFirstParameter = 256;

/// What a jump can depend on.
enum class Flag : std::uint8_t { kBit, kNegative, kExponentBit, kZero };

enum class Opcode : std::uint8_t {
  // For the datapath. One with a single source has it in both `a` and `b`.
  kAdd,
  kMultiply,
  kSquare,
  kMove,
  kMoveIfZero,  ///< to = a, if b is zero.
  kSet,         ///< to = number.
  kConvert,
  kRestore,
  kInfinityIfZero,
  kTestZero,
  // For the sequencer.
  kScanScalar,       ///< Gets ready to scan LENGTH bits of SCALAR, from the top.
  kScanExponent,     ///< The same for the bits of m - 1 below its top one.
  kNextBit,          ///< Scans a bit, or jumps if none is left.
  kNextSignedBit,    ///< The same, and the bit of `a` in that place is its sign.
  kNextExponentBit,  ///< As kNextBit.
  kJump,
  kJumpIfSet,
  kJumpIfClear,
  // These three start a counter, or jump if it would not be above zero.
  kCount,          ///< `number`.
  kCountToDegree,  ///< m - `number`.
  kCountExponent,  ///< The part of m - 1 above the scanned bit.
  kRepeat,         ///< Counts down, and jumps unless that gives zero.
};

constexpr bool assigns(Opcode opcode) { return opcode < Opcode::kInfinityIfZero; }
constexpr bool steers(Opcode opcode) { return opcode >= Opcode::kScanScalar; }

struct Microinstruction {
  Opcode opcode;
  Flag flag = Flag::kBit;
  std::uint16_t jump = 0;
  Operand to{};
  Operand a{};
  Operand b{};
  std::uint32_t number = 0;
};

/// It ends by running past its last instruction.
using Program = std::vector<Microinstruction>;

/// Appends `part` to `whole`, with `arguments` in place of its parameters.
void append(Program& whole, const Program& part, std::span<const Operand> arguments);

/// Whether an instruction from `first` on writes to the operand from which a loop around it reads
/// its signs. `open_signs` is that of a loop which began earlier and has not ended.
bool overwrites_signs(const Program& program, std::size_t first, std::optional<Operand> open_signs);

struct Command {
  std::string name;
  Program program;
};

/// By their OPERATION.
using Commands = std::map<std::uint32_t, Command>;

}  // namespace tandem::ecc
