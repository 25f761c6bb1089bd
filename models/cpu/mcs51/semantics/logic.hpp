#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/mcs51/semantics/operand.hpp"

namespace tandem::mcs51 {

/// What changes no flag. INC and DEC add 1 and 0xFF, and CPL is an exclusive or.
enum class Op : std::uint8_t { kMove, kAnd, kOr, kXor, kAdd };

template <class Word>
Word compute(Op op, Word a, Word b) {
  switch (op) {
    case Op::kAnd: return a & b;
    case Op::kOr: return a | b;
    case Op::kXor: return a ^ b;
    case Op::kAdd: return a + b;
    default: return b;
  }
}

/// MOV, ANL, ORL, XRL, INC, DEC, CLR and CPL of a byte.
struct ByteLogic {
  Op op = Op::kMove;
  Mode to{};
  Mode from{};

  auto operator<=>(const ByteLogic&) const = default;
  static constexpr std::vector<ByteLogic> common() {
    std::vector<ByteLogic> all;
    for (const Mode mode : kCommonModes) {
      for (const Op op : {Op::kAnd, Op::kOr, Op::kXor}) {
        if (mode != Mode::kAccumulator) all.push_back({op, Mode::kAccumulator, mode});
        if (mode <= Mode::kImmediate) all.push_back({op, Mode::kDirect, mode});
      }
      if (mode == Mode::kImmediate) continue;
      all.push_back({Op::kAdd, mode, Mode::kImmediate});
      for (const Mode from : kCommonModes) all.push_back({Op::kMove, mode, from});
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto value = source(m, from, operands).read();
    const auto place = destination(m, to, operands);
    if (op == Op::kMove) return place.write(value);
    const auto old = place.read_to_modify();
    m.operate(Datapath::kAlu, old, value);
    place.write(compute(op, old, value));
  }
};

/// MOV, ANL, ORL, CLR, SETB and CPL of a bit.
struct BitLogic {
  Op op = Op::kMove;
  bool negated = false;
  Mode to{};
  Mode from{};

  auto operator<=>(const BitLogic&) const = default;
  static constexpr std::vector<BitLogic> common() {
    std::vector<BitLogic> all{{Op::kMove, false, Mode::kDirect, Mode::kCarryFlag},
                              {Op::kMove, false, Mode::kCarryFlag, Mode::kDirect}};
    for (const Mode to : {Mode::kCarryFlag, Mode::kDirect}) {
      for (const Op op : {Op::kMove, Op::kXor}) all.push_back({op, false, to, Mode::kImmediate});
    }
    for (const Op op : {Op::kAnd, Op::kOr}) {
      for (const bool negated : {false, true})
        all.push_back({op, negated, Mode::kCarryFlag, Mode::kDirect});
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto place = source(m, from, operands);
    const auto bit = place.bit_in(place.read()) ^ m.constant(negated ? 1 : 0);
    destination(m, to, operands).modify_bit([&](auto old) { return compute(op, old, bit); });
  }
};

/// RL, RLC, RR, RRC and SWAP.
struct Rotate {
  /// To the left, of A's 8 bits or of 9 with the carry.
  std::uint8_t places = 1;
  bool through_carry = false;

  auto operator<=>(const Rotate&) const = default;
  static constexpr std::vector<Rotate> common() {
    return {{1, false}, {4, false}, {7, false}, {1, true}, {8, true}};
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    auto ring = get_sfr(m, sfr::kAcc);
    if (through_carry) ring = ring | m.get(kCarry) << m.constant(8);
    ring = ring << m.constant(places) | ring >> m.constant((through_carry ? 9U : 8U) - places);
    if (through_carry) m.set(kCarry, bit_of(m, ring, 8));
    set_sfr(m, sfr::kAcc, ring);
  }
};

}  // namespace tandem::mcs51
