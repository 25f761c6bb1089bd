#include "models/crypto/math/binary_field.hpp"

#include <algorithm>
#include <bit>

#include "models/crypto/math/barrett_kernel.hpp"

namespace tandem::math {
namespace {

using barrett::Word;

struct Portable {
  static std::pair<Word, Word> product(Word a, Word b) {
    __uint128_t sum = 0;
    for (; b != 0; b &= b - 1) sum ^= __uint128_t{a} << std::countr_zero(b);
    return {static_cast<Word>(sum), static_cast<Word>(sum >> 64)};
  }
};

Polynomial all_ones() {
  Polynomial ones;
  ones.words.fill(~Word{0});
  return ones;
}

/// Long division of x^2m by f, after the step that gives the leading x^m.
Polynomial reciprocal(unsigned degree, const Polynomial& low_terms) {
  Polynomial quotient;
  Polynomial remainder = low_terms;
  for (unsigned bit = degree; bit-- > 0;) {
    const bool divides = remainder.bit(degree - 1);
    remainder = remainder << 1;
    if (divides) {
      quotient.flip(bit);
      remainder = remainder + low_terms;
    }
  }
  return quotient;
}

BinaryField::Kernel choose_kernel(unsigned words, BinaryField::Instructions instructions) {
  const auto fast =
      instructions == BinaryField::Instructions::kBest ? barrett::pclmul_kernel(words) : nullptr;
  return fast != nullptr ? fast : barrett::kernel<Portable>(words);
}

}  // namespace

BinaryField::BinaryField(unsigned degree, const Polynomial& low_terms, Instructions instructions)
    : degree_(degree),
      mask_(all_ones().truncated(degree)),
      low_terms_(low_terms.truncated(degree)),
      kernel_(choose_kernel((degree + 63) / 64, instructions)) {
  constants_.shift = (64 - degree % 64) % 64;
  constants_.modulus = low_terms_ << constants_.shift;
  constants_.reciprocal = reciprocal(degree + constants_.shift, constants_.modulus);
}

void BinaryField::multiply_far(Polynomial& to, const Polynomial& a, const Polynomial& b,
                               unsigned places) const {
  kernel_(constants_, to, a, b, 0);
  while (places != 0) {
    const unsigned step = std::min(places, degree_);
    kernel_(constants_, to, to, step == degree_ ? low_terms_ : Polynomial{{1}} << step, 0);
    places -= step;
  }
}

std::pair<Polynomial, Polynomial> BinaryField::unreduced_product(const Polynomial& a,
                                                                 const Polynomial& b) const {
  const WideBits<2 * Polynomial::kWords> whole{
      barrett::wide_product<Portable, Polynomial::kWords>(a.words.data(), b.words.data())};
  std::pair<Polynomial, Polynomial> parts;
  std::copy_n(whole.words.begin(), Polynomial::kWords, parts.first.words.begin());
  std::copy_n((whole >> degree_).words.begin(), Polynomial::kWords, parts.second.words.begin());
  return {element(parts.first), parts.second};
}

Polynomial BinaryField::halved(const Polynomial& a) const {
  if (!a.bit(0)) return a >> 1;
  Polynomial half = (a + low_terms_) >> 1;
  half.flip(degree_ - 1);
  return half;
}

/// Rabin's test: x^(2^m) is x, and x^(2^d) + x is a unit for each smaller divisor d of m.
bool BinaryField::is_irreducible() const {
  const auto is_unit = [this](Polynomial value) {
    // Given the first condition, a unit's order divides 2^m - 1.
    Polynomial power{{1}};
    for (unsigned i = 0; i < degree_; ++i, value = multiply(value, value))
      power = multiply(power, value);
    return power == Polynomial{{1}};
  };
  const Polynomial x{{2}};
  Polynomial power = x;
  for (unsigned d = 1; d < degree_; ++d) {
    power = multiply(power, power);
    if (degree_ % d == 0 && !is_unit(power + x)) return false;
  }
  return multiply(power, power) == x;
}

}  // namespace tandem::math
