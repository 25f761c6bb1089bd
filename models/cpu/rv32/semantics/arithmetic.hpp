#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/rv32/functions.hpp"
#include "models/cpu/rv32/state.hpp"

namespace tandem::rv32 {

enum class Op : std::uint8_t {
  // These also take an immediate.
  kAdd,
  kSll,
  kSlt,
  kSltu,
  kXor,
  kSrl,
  kSra,
  kOr,
  kAnd,
  kRor,
  kSub,
  kMul,
  kMulh,
  kMulhsu,
  kMulhu,
  kDiv,
  kDivu,
  kRem,
  kRemu,
  kSh1add,
  kSh2add,
  kSh3add,
  kAndn,
  kOrn,
  kXnor,
  kMin,
  kMinu,
  kMax,
  kMaxu,
  kRol,
  kPack,
  kPackh,
  kClmul,
  kClmulh,
  kClmulr,
  // These have one operand.
  kClz,
  kCtz,
  kCpop,
  kSextB,
  kSextH,
  kOrcB,
  kRev8,
  kBrev8,
  kZip,
  kUnzip,
};

template <Machine M>
typename M::Word sign_extended(M& m, typename M::Word value, std::uint32_t bits) {
  return m.shift_right_signed(value << m.constant(32 - bits), m.constant(32 - bits));
}

template <Machine M>
typename M::Word compute(M& m, Op op, typename M::Word a, typename M::Word b) {
  using enum Op;
  const auto number = [&](std::uint32_t value) { return m.constant(value); };
  const auto places = [&] { return b & number(31); };
  switch (op) {
    case kAdd: return a + b;
    case kSub: return a - b;
    case kSll: return a << places();
    case kSrl: return a >> places();
    case kSra: return m.shift_right_signed(a, places());
    case kSlt: return less_signed(m, a, b);
    case kSltu: return m.below(a, b);
    case kXor: return a ^ b;
    case kOr: return a | b;
    case kAnd: return a & b;

    case kMul: return a * b;
    case kMulh: return m.product_high(a, b, true);
    case kMulhu: return m.product_high(a, b, false);
    case kMulhsu: return m.product_high(a, b, false) - (m.shift_right_signed(a, number(31)) & b);
    case kDiv: return m.evaluate(functions::divide, a, b);
    case kDivu: return m.evaluate(functions::divide_unsigned, a, b);
    case kRem: return m.evaluate(functions::remainder, a, b);
    case kRemu: return m.evaluate(functions::remainder_unsigned, a, b);

    case kSh1add: return (a << number(1)) + b;
    case kSh2add: return (a << number(2)) + b;
    case kSh3add: return (a << number(3)) + b;
    case kAndn: return a & ~b;
    case kOrn: return a | ~b;
    case kXnor: return ~(a ^ b);
    case kMin: return m.select(less_signed(m, a, b), a, b);
    case kMax: return m.select(less_signed(m, a, b), b, a);
    case kMinu: return m.select(m.below(a, b), a, b);
    case kMaxu: return m.select(m.below(a, b), b, a);
    case kRor: return m.rotate_right(a, places());
    case kRol: return m.rotate_right(a, (number(0) - b) & number(31));
    case kPack: return (a & number(0xFFFF)) | (b << number(16));
    case kPackh: return (a & number(0xFF)) | ((b & number(0xFF)) << number(8));
    case kClmul: return m.evaluate(functions::carryless<0>, a, b);
    case kClmulr: return m.evaluate(functions::carryless<31>, a, b);
    case kClmulh: return m.evaluate(functions::carryless<32>, a, b);

    case kClz: return m.evaluate(functions::leading_zeros, a, b);
    case kCtz: return m.evaluate(functions::trailing_zeros, a, b);
    case kCpop: return m.evaluate(functions::ones, a, b);
    case kSextB: return sign_extended(m, a, 8);
    case kSextH: return sign_extended(m, a, 16);
    case kOrcB: return m.evaluate(functions::fill_nonzero_bytes, a, b);
    case kRev8: return m.evaluate(functions::reverse_bytes, a, b);
    case kBrev8: return m.evaluate(functions::reverse_bits_of_bytes, a, b);
    case kZip: return m.evaluate(functions::zip, a, b);
    default: return m.evaluate(functions::unzip, a, b);
  }
}

/// rd = rs1 op (rs2 or the immediate).
struct Arithmetic {
  Op op = Op::kAdd;
  bool immediate = false;

  auto operator<=>(const Arithmetic&) const = default;

  static constexpr std::vector<Arithmetic> common() {
    std::vector<Arithmetic> all;
    for (int code = 0; code <= static_cast<int>(Op::kUnzip); ++code) {
      const auto op = static_cast<Op>(code);
      if (op < Op::kClz) all.push_back({.op = op});
      if (op <= Op::kRor || op >= Op::kClz) all.push_back({.op = op, .immediate = true});
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const auto b = immediate ? m.constant(operands.immediate) : m.get(operands.rs2);
    const auto stalls = m.constant(operands.stalls);
    const bool divides = op >= Op::kDiv && op <= Op::kRemu;
    m.fetch(Cycle::kSequential);
    m.idle(divides ? m.select(b, stalls, m.constant(operands.other_stalls)) : stalls);
    const bool multiplies =
        (op >= Op::kMul && op <= Op::kRemu) || (op >= Op::kClmul && op <= Op::kClmulr);
    const auto a = m.get(operands.rs1);
    m.operate(multiplies ? Datapath::kMultiplier : Datapath::kAlu, a, b);
    m.set(operands.rd, compute(m, op, a, b));
  }
};

}  // namespace tandem::rv32
