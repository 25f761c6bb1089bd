#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/arm7tdmi/helpers.hpp"
#include "models/cpu/arm7tdmi/semantics/program_counter.hpp"
#include "models/cpu/arm7tdmi/semantics/shifter.hpp"
#include "models/cpu/arm7tdmi/timing.hpp"

namespace tandem::arm {

/// In the order of their encoding.
enum class Alu : std::uint8_t {
  kAnd,
  kEor,
  kSub,
  kRsb,
  kAdd,
  kAdc,
  kSbc,
  kRsc,
  kTst,
  kTeq,
  kCmp,
  kCmn,
  kOrr,
  kMov,
  kBic,
  kMvn,
};

constexpr bool only_tests(Alu alu) { return alu >= Alu::kTst && alu <= Alu::kCmn; }

/// Rd = Rn op shifted operand.
struct DataProcessing {
  Alu alu = Alu::kAnd;
  Shift shift = Shift::kImmediate;
  bool set_flags = false;
  bool names_pc = false;

  auto operator<=>(const DataProcessing&) const = default;

  static constexpr std::vector<DataProcessing> common() {
    std::vector<DataProcessing> all{{.alu = Alu::kMov, .shift = Shift::kNone, .names_pc = true}};
    for (int code = 0; code <= static_cast<int>(Alu::kMvn); ++code) {
      for (int form = 0; form <= static_cast<int>(Shift::kRorByRegister); ++form) {
        const auto alu = static_cast<Alu>(code);
        const auto shift = static_cast<Shift>(form);
        if (!only_tests(alu) && shift != Shift::kRotatedImmediate)
          all.push_back({.alu = alu, .shift = shift});
        if (!is_by_register(shift) || alu == Alu::kMov)
          all.push_back({.alu = alu, .shift = shift, .set_flags = true});
      }
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const bool jumps = names_pc && operands.rd == kPc && !only_tests(alu);
    m.fetch(jumps ? Cycle::kDiscarded : Cycle::kSequential);
    if (is_by_register(shift)) m.idle(m.constant(timing::kShiftByRegisterInternal));
    if (names_pc) expose_pc(m, is_by_register(shift));

    // With `pc` as the destination, S means a return from an exception instead.
    const auto result = compute(m, operands, set_flags && !jumps);
    if (!jumps) {
      if (!only_tests(alu)) m.set(operands.rd, result);
    } else if (set_flags) {
      m.jump(m.call(helpers::return_from_exception, result, m.constant(0)));
    } else {
      write_pc(m, result);
    }
  }

 private:
  template <Machine M>
  typename M::Word compute(M& m, const Operands& operands, bool flags) const {
    using Word = typename M::Word;
    const Shifted<Word> second = shifted(m, shift, operands);
    const Word b = second.value;

    const auto with_sign_and_zero = [&](Word result) {
      m.set(kNegative, result);
      m.set(kNonzero, result);
      return result;
    };
    const auto logical = [&](Word result) {
      if (!flags) return result;
      if (shift != Shift::kImmediate && shift != Shift::kNone) m.set(kCarry, second.carry);
      return with_sign_and_zero(result);
    };
    const auto arithmetic = [&](Word sum, Word carry, Word overflow) {
      if (!flags) return sum;
      m.set(kCarry, carry);
      m.set(kOverflow, overflow);
      return with_sign_and_zero(sum);
    };
    const auto addition = [&](Word x, Word y, Word sum, Word carry) {
      return arithmetic(sum, carry, (x ^ sum) & (y ^ sum));
    };
    const auto add = [&](Word x, Word y) { return addition(x, y, x + y, m.below(x + y, x)); };
    const auto subtract = [&](Word x, Word y) {
      // N and V differ if x is less. In this form, a condition after it folds to that comparison.
      const Word overflow = less_signed(m, x, y) << m.constant(31) ^ (x - y);
      return arithmetic(x - y, m.below(x, y) ^ m.constant(1), overflow);
    };
    const auto add_with_carry = [&](Word x, Word y) {
      const Word sum = x + y + m.get(kCarry);
      return addition(x, y, sum, ((x & y) | ((x | y) & ~sum)) >> m.constant(31));
    };

    const Word a = alu == Alu::kMov || alu == Alu::kMvn ? m.constant(0) : m.get(operands.rn);
    m.operate(Datapath::kAlu, a, b);
    switch (alu) {
      case Alu::kMov: return logical(b);
      case Alu::kMvn: return logical(~b);
      case Alu::kAnd:
      case Alu::kTst: return logical(a & b);
      case Alu::kEor:
      case Alu::kTeq: return logical(a ^ b);
      case Alu::kOrr: return logical(a | b);
      case Alu::kBic: return logical(a & ~b);
      case Alu::kAdd:
      case Alu::kCmn: return add(a, b);
      case Alu::kSub:
      case Alu::kCmp: return subtract(a, b);
      case Alu::kRsb: return subtract(b, a);
      case Alu::kAdc: return add_with_carry(a, b);
      case Alu::kSbc: return add_with_carry(a, ~b);
      default: return add_with_carry(b, ~a);
    }
  }
};

}  // namespace tandem::arm
