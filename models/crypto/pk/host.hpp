#pragma once

#include "models/crypto/pk/number.hpp"

namespace tandem::pk {

/// value * 2^shift = a * b + quotient * modulus, where the multiplier decides the shift.
struct Product {
  Number value;
  Number quotient;
};

/// What a radix-2 Montgomery multiplier holds after `shift` steps, by the host's arithmetic.
class HostMontgomery {
 public:
  /// The modulus is odd.
  Product product(const Number& a, const Number& b, const Number& modulus, unsigned shift);

 private:
  Number modulus_;
  unsigned shift_ = 0;
  /// -1 / modulus_, modulo 2^shift_.
  Number inverse_;
};

/// The base is below the modulus.
Number host_power(const Number& base, const Number& exponent, const Number& modulus);

}  // namespace tandem::pk
