#include "models/crypto/math/binary_field.hpp"

#include <algorithm>
#include <bit>

#include "models/crypto/math/barrett_kernel.hpp"

namespace tandem::math {
namespace {

using barrett::Word;

struct Portable {
  [[gnu::noinline]] static Word product(Word a, Word b) {
    __uint128_t sum = 0;
    for (std::uint64_t left = b[0]; left != 0; left &= left - 1)
      sum ^= __uint128_t{a[0]} << std::countr_zero(left);
    return std::bit_cast<Word>(sum);
  }
};

Polynomial all_ones() {
  Polynomial ones;
  ones.words.fill(~std::uint64_t{0});
  return ones;
}

/// Long division of x^2m by f, after the step that gives the leading x^m. The remainder is not
/// moved up at each step, but the divisor down, so a sparse quotient is quick.
Polynomial reciprocal(unsigned degree, const Polynomial& low_terms) {
  Polynomial quotient = low_terms;
  for (unsigned bit = degree; bit-- > 0;) {
    if (quotient.bit(bit)) quotient = quotient + (low_terms >> (degree - bit));
  }
  return quotient;
}

BinaryField::Kernel choose_kernel(unsigned words, const BinaryField::Constants& constants,
                                  BinaryField::Instructions instructions) {
  // The reciprocal is no longer than the modulus.
  unsigned low_words = words;
  while (low_words > 0 && constants.modulus.words[low_words - 1] == 0) --low_words;
  const auto fast = instructions == BinaryField::Instructions::kBest
                        ? barrett::pclmul_kernel(words, low_words)
                        : nullptr;
  return fast != nullptr ? fast : barrett::kernel<Portable>(words, low_words);
}

BinaryField::Constants constants_of(unsigned degree, const Polynomial& low_terms) {
  const unsigned shift = (64 - degree % 64) % 64;
  const Polynomial modulus = low_terms << shift;
  return {.shift = shift, .modulus = modulus, .reciprocal = reciprocal(degree + shift, modulus)};
}

}  // namespace

BinaryField::BinaryField(unsigned degree, const Polynomial& low_terms, Instructions instructions)
    : degree_(degree),
      mask_(all_ones().truncated(degree)),
      low_terms_(low_terms.truncated(degree)),
      constants_(constants_of(degree, low_terms_)),
      kernel_(choose_kernel((degree + 63) / 64, constants_, instructions)) {}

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
  WideBits<2 * Polynomial::kWords> whole;
  for (unsigned j = 0; j < Polynomial::kWords; ++j) {
    for (unsigned i = 0; b.words[j] != 0 && 64 * i < degree_; ++i) {
      const Word part = Portable::product(Word{a.words[i]}, Word{b.words[j]});
      whole.words[i + j] ^= part[0];
      whole.words[i + j + 1] ^= part[1];
    }
  }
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
