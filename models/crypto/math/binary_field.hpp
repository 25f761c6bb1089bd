#pragma once

#include <cstdint>
#include <utility>

#include "models/crypto/math/polynomial.hpp"

namespace tandem::math {

/// Multiplication modulo any f = x^m + (low terms), as fast as the host allows.
class BinaryField {
 public:
  enum class Instructions : std::uint8_t { kBest, kPortable };

  /// What a Barrett reduction needs, each moved up by `shift` so that x^m falls on a word boundary.
  struct Constants {
    unsigned shift = 0;
    Polynomial modulus;     ///< f without x^m.
    Polynomial reciprocal;  ///< Of that modulus, without its highest term.
  };
  /// The last argument is at most `shift`.
  using Kernel = void (*)(const Constants&, Polynomial&, const Polynomial&, const Polynomial&, unsigned);

  /// `degree` is from 1 to 576. Terms of `low_terms` from x^degree up are ignored.
  BinaryField(unsigned degree, const Polynomial& low_terms,
              Instructions instructions = Instructions::kBest);

  unsigned degree() const { return degree_; }
  const Polynomial& low_terms() const { return low_terms_; }

  /// Its terms below x^m. The operations ignore the others too, and `to` may be an operand.
  Polynomial element(const Polynomial& value) const {
    Polynomial low;
    add(low, value, {});
    return low;
  }

  void add(Polynomial& to, const Polynomial& a, const Polynomial& b) const {
    Polynomial sum;
    for (unsigned i = 0; i < Polynomial::kWords; ++i)
      sum.words[i] = (a.words[i] ^ b.words[i]) & mask_.words[i];
    to = sum;
  }

  /// to = a * b * x^places.
  void multiply(Polynomial& to, const Polynomial& a, const Polynomial& b, unsigned places) const {
    if (places > constants_.shift) return multiply_far(to, a, b, places);
    kernel_(constants_, to, a, b, places);
  }
  Polynomial multiply(const Polynomial& a, const Polynomial& b) const {
    Polynomial product;
    multiply(product, a, b, 0);
    return product;
  }

  /// The terms of the product of two elements below x^m, and those from there up.
  std::pair<Polynomial, Polynomial> unreduced_product(const Polynomial& a, const Polynomial& b) const;
  /// An element over x.
  Polynomial halved(const Polynomial& a) const;
  bool is_irreducible() const;

 private:
  void multiply_far(Polynomial& to, const Polynomial& a, const Polynomial& b, unsigned places) const;

  unsigned degree_;
  Polynomial mask_;
  Polynomial low_terms_;
  Constants constants_;
  Kernel kernel_;
};

}  // namespace tandem::math
