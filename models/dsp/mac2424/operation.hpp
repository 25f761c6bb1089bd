#pragma once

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
  Advance advance = Advance::kStay;
  bool is_unsigned = false;
};

/// A decoded instruction.
struct Operation {
  /// Does the datapath's share of it, or refuses and changes nothing.
  using Handler = Refusal (*)(Datapath&, const Operation&);

  Handler handler = nullptr;
  std::uint32_t word = 0;
  std::int32_t number = 0;
  Operand s{};
  Operand t{};
  Opcode opcode{};
  std::uint8_t accumulator = 0;
  /// A loop's length, or a jump's condition.
  std::uint8_t argument = 0;
  /// What is wrong with it in any state. Its handler then only says so.
  Refusal refusal = Refusal::kNone;

  Refusal run(Datapath& datapath) const { return handler(datapath, *this); }
  /// It is the sequencer's business.
  bool steers() const { return opcode >= Opcode::kLoop; }
};

Operation decode(std::uint32_t word);

/// For an operation that `decode` has found in order.
Operation::Handler handler_for(const Operation& operation);

}  // namespace tandem::mac2424
