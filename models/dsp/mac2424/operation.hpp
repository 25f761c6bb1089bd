#pragma once

#include <array>
#include <cstdint>

#include "models/dsp/mac2424/datapath.hpp"
#include "models/dsp/mac2424/refusal.hpp"

namespace tandem::mac2424 {

/// Places that are read and written alike.
enum class Kind : std::uint8_t {
  kAbsent,
  kNumber,
  kAccumulator,
  kPart,
  kCell,
  kControl,
  // Memory, by pointer.
  kAtX0,
  kAtX1,
  kAtY0,
  kAtY1,
};

constexpr bool is_memory(Kind kind) { return kind >= Kind::kAtX0; }
constexpr unsigned pointer_of(Kind kind) {
  return static_cast<unsigned>(kind) - static_cast<unsigned>(Kind::kAtX0);
}
constexpr Kind kind_at(unsigned pointer) {
  return static_cast<Kind>(static_cast<unsigned>(Kind::kAtX0) + pointer);
}
constexpr unsigned memory_of(Kind kind) { return pointer_of(kind) / 2; }
constexpr bool share_a_memory(Kind a, Kind b) {
  return is_memory(a) && is_memory(b) && memory_of(a) == memory_of(b);
}

struct Operand {
  Kind kind = Kind::kAbsent;
  std::uint8_t place = 0;
  /// For a place in memory, the cell that holds its step.
  std::uint8_t step = kStepOfNone;
  /// What a sign may fill: all bits, or none if it is unsigned.
  std::int8_t sign_bits = -1;

  bool is_unsigned() const { return sign_bits == 0; }
};

/// How a run of operations has ended. `left` counts a refused one as not done.
struct Outcome {
  std::uint32_t left;
  Refusal refusal;
};

/// A decoded instruction.
struct Operation {
  /// Does the datapath's share of it and then of those behind it, `count` in all, or up to one that
  /// is refused, which changes nothing. It ends by calling the next one's.
  using Handler = Outcome (*)(Datapath&, const Operation*, std::uint32_t count);

  /// For 24 and for 16 bits.
  std::array<Handler, 2> handlers{};
  std::uint32_t word = 0;
  std::int32_t number = 0;
  Operand s{};
  Operand t{};
  Opcode opcode = Opcode::kNop;
  std::uint8_t accumulator = 0;
  /// A loop's length, or a jump's condition.
  std::uint8_t argument = 0;
  /// In a program: how many from here on do not steer.
  std::uint8_t straight = 0;
  /// What is wrong with it in any state. Its handlers then only say so.
  Refusal refusal = Refusal::kNone;

  Outcome run(Datapath& datapath, std::uint32_t count) const {
    return handlers[datapath.registers.has(kNarrow) ? 1 : 0](datapath, this, count);
  }
  Refusal run(Datapath& datapath) const { return run(datapath, 1).refusal; }
  /// It is the sequencer's business.
  bool steers() const { return opcode >= Opcode::kLoop; }
};

Operation decode(std::uint32_t word);

/// A shortcut for the loop of a filter. It runs an operation that has just run well again, up to
/// `turns` times while nothing special happens, and says how often.
std::uint32_t repeat_quickly(Datapath& datapath, const Operation& operation, std::uint32_t turns);

/// For an operation that `decode` has found in order.
std::array<Operation::Handler, 2> handlers_for(const Operation& operation);

}  // namespace tandem::mac2424
