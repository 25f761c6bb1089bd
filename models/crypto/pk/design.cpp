#include "models/crypto/pk/design.hpp"

#include <fmt/core.h>

namespace tandem::pk {

void bind_max_length(ParameterBinder& binder, std::uint32_t& member) {
  binder.bind(member, {.name = "max_length",
                       .unit = Unit::kBits,
                       .help = "The highest LENGTH, for which its registers are sized.",
                       .minimum = 8,
                       .maximum = kWidest});
}

void require_length(unsigned length, unsigned least, unsigned most) {
  if (length >= least && length <= most) return;
  throw Refusal{kBadLength, fmt::format("a LENGTH of {}; use {} to {}{}", length, least, most,
                                        length > most ? ", or raise its `max_length`" : "")};
}

void require_exponent_length(const Storage& storage, unsigned most) {
  if (storage.exponent_length >= 1 && storage.exponent_length <= most) return;
  throw Refusal{kBadLength, fmt::format("an EXPONENT_LENGTH of {}; use 1 to {}",
                                        storage.exponent_length, most)};
}

void require_operands(Place first, unsigned span, unsigned existing) {
  if (first + span <= existing) return;
  throw Refusal{kBadOperand, fmt::format("a command for operand {}; use 0 to {}", first + span - 1,
                                         existing - 1)};
}

Number require_modulus(const Storage& storage, unsigned lane) {
  Number modulus = storage.number(kModulusPlace + lane);
  if (modulus < 2) throw Refusal{kBadModulus, "a modulus below 2; write MODULUS and LENGTH first"};
  return modulus;
}

void require_odd(const Number& modulus) {
  if (!is_odd(modulus))
    throw Refusal{kBadModulus, "an even modulus, which its method cannot take; use an odd one"};
}

void require_full_length(const Number& modulus, unsigned length) {
  if (bit_length(modulus) == length) return;
  throw Refusal{kBadModulus,
                fmt::format("a modulus of {} bits with a LENGTH of {}; Barrett's method needs them "
                            "equal",
                            bit_length(modulus), length)};
}

void require_below(const Number& modulus, const Storage& storage, Place operand) {
  if (storage.number(operand) < modulus) return;
  throw Refusal{
      kBadValue,
      fmt::format("operand {}, which is not below the modulus; reduce it first", operand)};
}

Number reciprocal_of(const Storage& storage, unsigned lane, unsigned shift) {
  return storage.number(kReciprocalPlace + lane, reciprocal_bits(storage.length, shift));
}

void require_reciprocal(const Number& modulus, const Storage& storage, unsigned lane,
                        unsigned shift) {
  const Number rest = two_to(shift) - reciprocal_of(storage, lane, shift) * modulus;
  if (rest >= 0 && rest < modulus) return;
  throw Refusal{kBadConstant,
                fmt::format("a wrong RECIPROCAL; write 2^{} / MODULUS, rounded down, in {} bits",
                            shift, reciprocal_bits(storage.length, shift))};
}

}  // namespace tandem::pk
