#pragma once

#include <cstdint>

#include "models/cpu/engine/instruction.hpp"

namespace tandem {

class Core;

/// Where in its block a step stands.
struct Position {
  std::uint32_t location = 0;
  /// Instructions of the block that come before it. The core's count takes it away on entering a
  /// block and adds it on leaving, so no instruction has to count itself.
  std::uint32_t retired = 0;
};

/// One entry of a decoded block. Its handler ends by calling the next step's, which an optimising
/// compiler turns into a jump. `left` is the cycles that remain before the interpreter must return.
template <class Isa>
struct Step {
  using Handler = void (*)(Core& core, const Step* step, std::int64_t left);

  Handler handler = nullptr;
  typename Isa::Operands operands{};
  FetchCycles fetch;
  Position position;
  /// The block that a branch leads to, once it has been taken.
  mutable const Step* link = nullptr;
  /// Counts the jumps here down. From zero on, the interpreter returns here, for the translator.
  mutable std::int64_t patience = 0;
  /// What a jump to this step costs beyond the jump's own cycles.
  std::uint32_t refill_cycles = 0;
  /// If it jumps, it is to itself, or back over nothing but no-ops.
  bool spins = false;
  /// It stands between two instructions, and cannot be jumped to.
  bool is_marker = false;
  /// Which of the Batches it belongs to, if its handler says that it does.
  std::uint16_t run = 0;
  typename Isa::Operation operation{};
};

}  // namespace tandem
