#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/arm7tdmi/helpers.hpp"
#include "models/cpu/arm7tdmi/semantics/program_counter.hpp"
#include "models/cpu/arm7tdmi/timing.hpp"

namespace tandem::arm {

/// CDP, MCR and MRC. `immediate` is the whole instruction, for the coprocessor to decode.
struct CoprocessorOperation {
  enum class Direction : std::uint8_t { kNone, kToCoprocessor, kFromCoprocessor };

  Direction direction = Direction::kNone;

  auto operator<=>(const CoprocessorOperation&) const = default;
  static constexpr std::vector<CoprocessorOperation> common() {
    return {{Direction::kNone}, {Direction::kToCoprocessor}, {Direction::kFromCoprocessor}};
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const bool sends = direction == Direction::kToCoprocessor;
    if (operands.rd == kPc) expose_pc(m, /*late=*/true);
    const auto value =
        m.offer(helpers::ask_coprocessors, operands.immediate, m.get(sends ? operands.rd : kZero));
    m.fetch(sends ? Cycle::kNonsequential : Cycle::kSequential);

    if (direction != Direction::kNone) m.idle(m.constant(timing::kCoprocessorTransfer));
    if (direction != Direction::kFromCoprocessor) return;

    m.idle(m.constant(timing::kLoadInternal));
    if (operands.rd == kPc) {
      m.call(helpers::write_cpsr, value, m.constant(kFlagBits));
    } else {
      m.set(operands.rd, value);
    }
  }
};

/// LDC and STC at Rn, with an offset of `rm` words. `immediate` is the whole instruction.
struct CoprocessorTransfer {
  bool load = false;
  bool before = false;
  bool subtract = false;
  bool write_back = false;

  auto operator<=>(const CoprocessorTransfer&) const = default;
  static constexpr std::vector<CoprocessorTransfer> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    if (operands.rn == kPc) expose_pc(m);
    const auto base = m.get(operands.rn);
    const auto distance = m.constant(4U * operands.rm);
    const auto moved = subtract ? base - distance : base + distance;
    m.call(helpers::ask_coprocessors, m.constant(operands.immediate), m.constant(0));
    m.fetch(Cycle::kNonsequential);

    if (write_back) m.set(operands.rn, moved);
    m.call(helpers::move_coprocessor_words, before ? moved : base, m.constant(load ? 1 : 0));
  }
};

}  // namespace tandem::arm
