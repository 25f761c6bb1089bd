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
  kMemory,
};

struct Operand {
  Kind kind = Kind::kAbsent;
  /// The pointer for kMemory, and else the place.
  std::uint8_t index = 0;
  /// For kMemory, the cell that holds its step.
  std::uint8_t step = kStepOfNone;
  /// What a sign may fill: all bits, or none if it is unsigned.
  std::int8_t sign_bits = -1;

  bool is_unsigned() const { return sign_bits == 0; }
};

/// A decoded instruction.
struct Operation {
  /// Does the datapath's share of it, or refuses and changes nothing.
  using Handler = Refusal (*)(Datapath&, const Operation&);

  /// For 24 and for 16 bits.
  std::array<Handler, 2> handlers{};
  std::uint32_t word = 0;
  std::int32_t number = 0;
  Operand s{};
  Operand t{};
  Opcode opcode{};
  std::uint8_t accumulator = 0;
  /// A loop's length, or a jump's condition.
  std::uint8_t argument = 0;
  /// What is wrong with it in any state. Its handlers then only say so.
  Refusal refusal = Refusal::kNone;

  Refusal run(Datapath& datapath) const {
    return handlers[datapath.registers.has(kNarrow) ? 1 : 0](datapath, *this);
  }
  /// It is the sequencer's business.
  bool steers() const { return opcode >= Opcode::kLoop; }
};

Operation decode(std::uint32_t word);

/// For an operation that `decode` has found in order.
std::array<Operation::Handler, 2> handlers_for(const Operation& operation);

}  // namespace tandem::mac2424
