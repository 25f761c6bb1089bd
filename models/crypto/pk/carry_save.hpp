#pragma once

#include "models/crypto/pk/number.hpp"

namespace tandem::pk {

/// A sum whose carries have not run yet. Without `carries` it adds over GF(2).
struct CarrySave {
  Number sum;
  Number carry;

  void add(const Number& addend, bool carries) {
    const Number either = sum ^ carry;
    carry = carries ? ((sum & carry) | (either & addend)) << 1 : 0;
    sum = either ^ addend;
  }

  /// One step of Montgomery's radix-2 method, through two rows of adders. Gives the quotient's bit.
  bool halve(bool multiplier_bit, const Number& multiplicand, const Number& modulus, bool carries) {
    const Number nothing;
    add(multiplier_bit ? multiplicand : nothing, carries);
    const bool quotient_bit = is_odd(sum);
    add(quotient_bit ? modulus : nothing, carries);
    sum >>= 1;
    carry >>= 1;
    return quotient_bit;
  }
};

}  // namespace tandem::pk
