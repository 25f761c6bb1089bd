#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "models/crypto/math/binary_field.hpp"

/// The multiplication of BinaryField, over a `Multiplier` whose `product` is carry-less, of 64 by
/// 64 bits. Every loop is unrolled, so that the words stay in the host's registers.
namespace tandem::math::barrett {

using Word = std::uint64_t;
using TwoWords [[gnu::vector_size(16)]] = Word;

template <class Multiplier, unsigned kWordsOfA, unsigned kWordsOfB>
[[gnu::always_inline]] inline auto wide_product(const Word* a, const Word* b) {
  std::array<Word, kWordsOfA + kWordsOfB> product{};
#pragma GCC unroll 17
  for (unsigned column = 0; column + 1 < kWordsOfA + kWordsOfB; ++column) {
    TwoWords sum{};
#pragma GCC unroll 9
    for (unsigned j = 0; j < kWordsOfB; ++j) {
      if (column - j < kWordsOfA) sum ^= Multiplier::product(a[column - j], b[j]);
    }
    product[column] ^= sum[0];
    product[column + 1] = sum[1];
  }
  return product;
}

/// `places` is below 64. The bits that cross words are shifted in two steps, since it may be 0.
template <unsigned kWords>
[[gnu::always_inline]] inline auto raised(const Word* words, unsigned places) {
  std::array<Word, kWords> result{words[0] << places};
#pragma GCC unroll 9
  for (unsigned i = 1; i < kWords; ++i)
    result[i] = words[i] << places | words[i - 1] >> 1 >> (63 - places);
  return result;
}

/// Without carries, Barrett's estimate of the quotient is exact. The constants have kLowWords.
template <class Multiplier, unsigned kWords, unsigned kLowWords>
void multiply(const BinaryField::Constants& field, Polynomial& to, const Polynomial& a,
              const Polynomial& b, unsigned places) {
  const unsigned shift = field.shift;
  const auto first = raised<kWords>(a.words.data(), shift);
  auto second = raised<kWords>(b.words.data(), places);
  second.back() &= ~Word{0} >> (shift - places);
  auto product = wide_product<Multiplier, kWords, kWords>(first.data(), second.data());

  Word* const quotient = &product[kWords];
  const auto correction =
      wide_product<Multiplier, kWords, kLowWords>(quotient, field.reciprocal.words.data());
#pragma GCC unroll 9
  for (unsigned i = 0; i < kLowWords; ++i) quotient[i] ^= correction[kWords + i];
  const auto multiple =
      wide_product<Multiplier, kWords, kLowWords>(quotient, field.modulus.words.data());

  const auto remainder = [&](unsigned i) { return i < kWords ? product[i] ^ multiple[i] : 0; };
#pragma GCC unroll 9
  for (unsigned i = 0; i < Polynomial::kWords; ++i)
    to.words[i] = remainder(i) >> shift | remainder(i + 1) << 1 << (63 - shift);
}

/// Standard moduli, and so their reciprocals, have only one or two `low_words`.
template <class Multiplier, unsigned kWords = Polynomial::kWords>
BinaryField::Kernel kernel(unsigned words, unsigned low_words) {
  if constexpr (kWords > 1) {
    if (words < kWords) return kernel<Multiplier, kWords - 1>(words, low_words);
    if (low_words <= 1) return multiply<Multiplier, kWords, 1>;
    if (low_words == 2) return multiply<Multiplier, kWords, 2>;
  }
  return multiply<Multiplier, kWords, kWords>;
}

/// Null on a host without PCLMULQDQ.
BinaryField::Kernel pclmul_kernel(unsigned words, unsigned low_words);

}  // namespace tandem::math::barrett
