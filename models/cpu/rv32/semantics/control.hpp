#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/engine/core_state.hpp"
#include "models/cpu/rv32/helpers.hpp"
#include "models/cpu/rv32/semantics/arithmetic.hpp"

namespace tandem::rv32 {

/// To the address in `immediate`.
struct Branch {
  enum class Test : std::uint8_t { kEqual, kLess, kLessUnsigned };

  Test test = Test::kEqual;
  bool negated = false;

  auto operator<=>(const Branch&) const = default;
  static constexpr std::vector<Branch> common() {
    std::vector<Branch> all;
    for (const Test test : {Test::kEqual, Test::kLess, Test::kLessUnsigned}) {
      for (const bool negated : {false, true}) all.push_back({.test = test, .negated = negated});
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const auto a = m.get(operands.rs1);
    const auto b = m.get(operands.rs2);
    const auto holds = test == Test::kEqual
                           ? m.equal(a, b)
                           : compute(m, test == Test::kLess ? Op::kSlt : Op::kSltu, a, b);
    const auto taken = [&] {
      m.idle(m.constant(operands.stalls));
      m.branch(operands.immediate);
    };
    m.fetch(Cycle::kSequential);
    m.operate(Datapath::kAlu, a, b);
    m.when(negated ? holds ^ m.constant(1) : holds, taken,
           [&] { m.idle(m.constant(operands.other_stalls)); });
  }
};

/// JAL, to the address in `immediate`, and JALR.
struct Jump {
  bool indirect = false;

  auto operator<=>(const Jump&) const = default;
  static constexpr std::vector<Jump> common() { return {{false}, {true}}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const auto target = (m.get(operands.rs1) + m.constant(operands.immediate)) & m.constant(~1U);
    m.fetch(Cycle::kSequential);
    m.idle(m.constant(operands.stalls));
    m.set(operands.rd, m.constant(m.location() + operands.size));
    if (indirect) {
      m.jump(target);
    } else {
      m.branch(operands.immediate);
    }
  }
};

/// `immediate` is the whole instruction. The operand is rs1 + rs2: a register or a constant.
struct CsrAccess {
  auto operator<=>(const CsrAccess&) const = default;
  static constexpr std::vector<CsrAccess> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    // First, so that a counter gives the cycle at which the instruction starts.
    m.set(operands.rd, m.call(helpers::access_csr, m.constant(operands.immediate),
                              m.get(operands.rs1) + m.constant(operands.rs2)));
    m.fetch(Cycle::kSequential);
    m.idle(m.constant(operands.stalls));
  }
};

/// Custom-0 and custom-1, which a coprocessor decodes. `immediate` is the whole instruction.
struct Custom {
  auto operator<=>(const Custom&) const = default;
  static constexpr std::vector<Custom> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    m.set(operands.rd, m.offer(helpers::ask_coprocessors, operands.immediate, m.get(operands.rs1)));
    m.fetch(Cycle::kSequential);
    m.idle(m.constant(operands.stalls));
  }
};

/// What a helper does alone. `immediate` is the whole instruction.
struct System {
  enum class Kind : std::uint8_t { kIllegal, kMisaligned, kCall, kBreak, kReturn, kSleep };

  Kind kind = Kind::kIllegal;

  auto operator<=>(const System&) const = default;
  static constexpr std::vector<System> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const auto none = m.constant(0);
    m.fetch(Cycle::kSequential);
    m.idle(m.constant(operands.stalls));
    switch (kind) {
      case Kind::kIllegal: m.call(helpers::illegal, m.constant(operands.immediate), none); break;
      case Kind::kMisaligned:
        m.call(helpers::misaligned, m.constant(m.location()),
               m.constant(static_cast<std::uint32_t>(Trap::Cause::kFetch)));
        break;
      case Kind::kCall: m.jump(m.call(helpers::environment_call, none, none)); break;
      case Kind::kBreak: m.jump(m.call(helpers::environment_break, none, none)); break;
      case Kind::kReturn: m.jump(m.call(helpers::return_from_trap, none, none)); break;
      case Kind::kSleep: m.call(helpers::sleep, none, none); break;
    }
  }
};

}  // namespace tandem::rv32
