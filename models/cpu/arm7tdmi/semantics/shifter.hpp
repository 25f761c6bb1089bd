#pragma once

#include <cstdint>

#include "models/cpu/arm7tdmi/state.hpp"
#include "models/cpu/engine/machine.hpp"

namespace tandem::arm {

/// The forms of the second operand. The decoders give each special amount a form of its own.
enum class Shift : std::uint8_t {
  kImmediate,
  kRotatedImmediate,  ///< Its top bit is the carry.
  kNone,              ///< Rm as it is.
  // By 1 to 31 places, in `immediate`.
  kLsl,
  kLsr,
  kAsr,
  kRor,
  // By the low byte of Rs.
  kLslByRegister,
  kLsrByRegister,
  kAsrByRegister,
  kRorByRegister,
  kLsr32,
  kAsr32,
  kRrx,
};

constexpr bool is_by_register(Shift shift) {
  return shift >= Shift::kLslByRegister && shift <= Shift::kRorByRegister;
}

template <class Word>
struct Shifted {
  Word value;
  Word carry;
};

template <Machine M>
Shifted<typename M::Word> shift_by_register(M& m, Shift shift, const Operands& operands) {
  using Word = typename M::Word;
  const Word zero = m.constant(0);
  const Word one = m.constant(1);
  const Word top = m.constant(31);
  const Word rm = m.get(operands.rm);
  const Word places = m.get(operands.rs) & m.constant(0xFF);
  const auto carry_unless_zero = [&](Word carry) { return m.select(places, carry, m.get(kCarry)); };
  if (shift == Shift::kRorByRegister) {
    const Word value = m.rotate_right(rm, places & top);
    return {value, carry_unless_zero(value >> top)};
  }

  // After all places but the last, the carry is the bit at the edge.
  const Word is_near = m.below(places, m.constant(32));
  const Word too_far = m.below(m.constant(32), places);
  const Word first = m.select(too_far, top, (places - one) & top);
  if (shift == Shift::kLslByRegister) {
    return {m.select(is_near, rm << (places & top), zero),
            carry_unless_zero(m.select(too_far, zero, rm << first) >> top)};
  }
  if (shift == Shift::kLsrByRegister) {
    return {m.select(is_near, rm >> (places & top), zero),
            carry_unless_zero(m.select(too_far, zero, rm >> first) & one)};
  }
  return {m.shift_right_signed(rm, m.select(is_near, places, top)),
          carry_unless_zero(m.shift_right_signed(rm, first) & one)};
}

/// The barrel shifter's output. An engine drops the carry where nothing uses it.
template <Machine M>
Shifted<typename M::Word> shifted(M& m, Shift shift, const Operands& operands) {
  using Word = typename M::Word;
  const Word immediate = m.constant(operands.immediate);
  const Word one = m.constant(1);
  const Word top = m.constant(31);
  if (shift == Shift::kImmediate) return {immediate, m.get(kCarry)};
  if (shift == Shift::kRotatedImmediate) return {immediate, immediate >> top};
  if (is_by_register(shift)) return shift_by_register(m, shift, operands);

  const Word rm = m.get(operands.rm);
  const auto last_out = [&] { return (rm >> m.constant(operands.immediate - 1)) & one; };
  switch (shift) {
    case Shift::kLsl: return {rm << immediate, (rm >> m.constant(32 - operands.immediate)) & one};
    case Shift::kLsr: return {rm >> immediate, last_out()};
    case Shift::kAsr: return {m.shift_right_signed(rm, immediate), last_out()};
    case Shift::kRor: return {m.rotate_right(rm, immediate), last_out()};
    case Shift::kLsr32: return {m.constant(0), rm >> top};
    case Shift::kAsr32: return {m.shift_right_signed(rm, top), rm >> top};
    case Shift::kRrx: return {(m.get(kCarry) << top) | (rm >> one), rm & one};
    default: return {rm, m.get(kCarry)};
  }
}

}  // namespace tandem::arm
