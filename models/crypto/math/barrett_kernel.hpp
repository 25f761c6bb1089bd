#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "models/crypto/math/binary_field.hpp"

/// The multiplication of BinaryField, over a `Multiplier` whose `product` is carry-less, of 64 by
/// 64 bits.
namespace tandem::math::barrett {

using Word = std::uint64_t;

template <class Multiplier, unsigned kWords>
std::array<Word, std::size_t{2} * kWords> wide_product(const Word* a, const Word* b) {
  std::array<Word, std::size_t{2} * kWords> product{};
  for (unsigned j = 0; j < kWords; ++j) {
    if (b[j] == 0) continue;  // Standard moduli, and so their reciprocals, are sparse.
    for (unsigned i = 0; i < kWords; ++i) {
      const auto [low, high] = Multiplier::product(a[i], b[j]);
      product[i + j] ^= low;
      product[i + j + 1] ^= high;
    }
  }
  return product;
}

/// `places` is below 64. The bits that cross words are shifted in two steps, since it may be 0.
template <unsigned kWords>
std::array<Word, kWords> raised(const Word* words, unsigned places) {
  std::array<Word, kWords> result{};
  for (unsigned i = 0; i < kWords; ++i)
    result[i] = words[i] << places | (i == 0 ? 0 : words[i - 1] >> 1 >> (63 - places));
  return result;
}

/// Without carries, Barrett's estimate of the quotient is exact.
template <class Multiplier, unsigned kWords>
void multiply(const BinaryField::Constants& field, Polynomial& to, const Polynomial& a,
              const Polynomial& b, unsigned places) {
  const unsigned shift = field.shift;
  const auto first = raised<kWords>(a.words.data(), shift);
  auto second = raised<kWords>(b.words.data(), places);
  second.back() &= ~Word{0} >> (shift - places);
  auto product = wide_product<Multiplier, kWords>(first.data(), second.data());

  Word* const quotient = &product[kWords];
  const auto correction = wide_product<Multiplier, kWords>(quotient, field.reciprocal.words.data());
  for (unsigned i = 0; i < kWords; ++i) quotient[i] ^= correction[kWords + i];
  const auto multiple = wide_product<Multiplier, kWords>(quotient, field.modulus.words.data());
  for (unsigned i = 0; i < kWords; ++i) product[i] ^= multiple[i];

  for (unsigned i = 0; i < kWords; ++i)
    to.words[i] = product[i] >> shift | (i + 1 == kWords ? 0 : product[i + 1] << 1 << (63 - shift));
  std::fill(to.words.begin() + kWords, to.words.end(), 0);
}

template <class Multiplier>
BinaryField::Kernel kernel(unsigned words) {
  return [words]<unsigned... kIndex>(std::integer_sequence<unsigned, kIndex...>) {
    return std::array{multiply<Multiplier, kIndex + 1>...}.at(words - 1);
  }(std::make_integer_sequence<unsigned, Polynomial::kWords>());
}

/// Null on a host without PCLMULQDQ.
BinaryField::Kernel pclmul_kernel(unsigned words);

}  // namespace tandem::math::barrett
