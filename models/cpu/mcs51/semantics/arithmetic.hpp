#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/mcs51/semantics/operand.hpp"

namespace tandem::mcs51 {

/// ADD, ADDC and SUBB.
struct Sum {
  enum class Kind : std::uint8_t { kAdd, kAddWithCarry, kSubtractWithBorrow };

  Kind kind = Kind::kAdd;
  Mode from{};

  auto operator<=>(const Sum&) const = default;
  static constexpr std::vector<Sum> common() {
    std::vector<Sum> all;
    for (const Kind kind : {Kind::kAdd, Kind::kAddWithCarry, Kind::kSubtractWithBorrow}) {
      for (const Mode from : kCommonModes) {
        if (from != Mode::kAccumulator) all.push_back({kind, from});
      }
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto b = source(m, from, operands).read();
    const auto a = get_sfr(m, sfr::kAcc);
    m.operate(Datapath::kAlu, a, b);
    const auto carry = kind == Kind::kAdd ? m.constant(0) : m.get(kCarry);
    const auto result = kind == Kind::kSubtractWithBorrow ? a - b - carry : a + b + carry;
    // Bit n is the carry or borrow into place n.
    const auto carries = a ^ b ^ result;
    m.set(kCarry, bit_of(m, result, 8));
    m.set(kAuxiliaryCarry, carries);
    m.set(kOverflow, carries ^ carries >> m.constant(1));
    set_sfr(m, sfr::kAcc, result);
  }
};

struct Multiply {
  auto operator<=>(const Multiply&) const = default;
  static constexpr std::vector<Multiply> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    m.operate(Datapath::kMultiplier, get_sfr(m, sfr::kAcc), get_sfr(m, sfr::kB));
    const auto product = get_sfr(m, sfr::kAcc) * get_sfr(m, sfr::kB);
    m.set(kCarry, m.constant(0));
    m.set(kOverflow, m.below(m.constant(0xFF), product) << m.constant(7));
    set_sfr(m, sfr::kAcc, product);
    set_sfr(m, sfr::kB, product >> m.constant(8));
  }
};

/// Intel leaves A and B undefined after a division by zero. Here they keep their values.
struct Divide {
  auto operator<=>(const Divide&) const = default;
  static constexpr std::vector<Divide> common() { return {}; }

  static std::uint32_t quotient(std::uint32_t a, std::uint32_t b) { return b == 0 ? a : a / b; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto a = get_sfr(m, sfr::kAcc);
    const auto b = get_sfr(m, sfr::kB);
    m.operate(Datapath::kMultiplier, a, b);
    const auto whole = m.evaluate(quotient, a, b);
    m.set(kCarry, m.constant(0));
    m.set(kOverflow, m.equal(b, m.constant(0)) << m.constant(7));
    set_sfr(m, sfr::kAcc, whole);
    set_sfr(m, sfr::kB, m.select(b, a - whole * b, b));
  }
};

/// DA A. Either correction may set the carry, and neither clears it.
struct DecimalAdjust {
  auto operator<=>(const DecimalAdjust&) const = default;
  static constexpr std::vector<DecimalAdjust> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    auto a = get_sfr(m, sfr::kAcc);
    const auto low =
        m.below(m.constant(9), a & m.constant(0xF)) | bit_of(m, m.get(kAuxiliaryCarry), 4);
    a = a + low * m.constant(0x06);
    const auto high = m.below(m.constant(0x9F), a) | m.get(kCarry);
    m.set(kCarry, high);
    set_sfr(m, sfr::kAcc, a + high * m.constant(0x60));
  }
};

}  // namespace tandem::mcs51
