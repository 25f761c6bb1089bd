#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "models/crypto/math/binary_field.hpp"

/// The multiplication of BinaryField, over a `Multiplier` whose `product` is carry-less, of 64 by
/// 64 bits. Every loop is unrolled, so that the words stay in the host's registers.
namespace tandem::math::barrett {

/// A word is the first of the two, and the second does not count, but a product fills both. So all
/// stays in the host's vector registers.
using Word [[gnu::vector_size(16)]] = std::uint64_t;

template <class Multiplier, std::size_t kWordsOfA, std::size_t kWordsOfB>
[[gnu::always_inline]] inline auto wide_product(const std::array<Word, kWordsOfA>& a,
                                                const std::array<Word, kWordsOfB>& b) {
  std::array<Word, kWordsOfA + kWordsOfB> product{};
#pragma GCC unroll 17
  for (std::size_t column = 0; column < kWordsOfA + kWordsOfB - 1; ++column) {
    Word sum{};
#pragma GCC unroll 9
    for (std::size_t j = 0; j < kWordsOfB; ++j) {
      if (column - j < kWordsOfA) sum ^= Multiplier::product(a[column - j], b[j]);
    }
    product[column] ^= sum;
    product[column + 1] = __builtin_shufflevector(sum, sum, 1, 1);
  }
  return product;
}

/// `places` is below 64. The bits that cross words are shifted in two steps, since it may be 0.
template <unsigned kWords>
[[gnu::always_inline]] inline auto raised(const Polynomial& value, unsigned places) {
  std::array<Word, kWords> result{Word{value.words[0]} << places};
#pragma GCC unroll 9
  for (unsigned i = 1; i < kWords; ++i)
    result[i] = Word{value.words[i]} << places | Word{value.words[i - 1]} >> 1 >> (63 - places);
  return result;
}

/// Without carries, Barrett's estimate of the quotient is exact. The constants have kLowWords.
template <class Multiplier, unsigned kWords, unsigned kLowWords>
void multiply(const BinaryField::Constants& field, Polynomial& to, const Polynomial& a,
              const Polynomial& b, unsigned places) {
  const unsigned shift = field.shift;
  auto second = raised<kWords>(b, places);
  second.back() &= ~Word{} >> (shift - places);
  const auto product = wide_product<Multiplier>(raised<kWords>(a, shift), second);

  std::array<Word, kWords> quotient{};
#pragma GCC unroll 9
  for (unsigned i = 0; i < kWords; ++i) quotient[i] = product[kWords + i];
  const auto correction =
      wide_product<Multiplier>(quotient, raised<kLowWords>(field.reciprocal, 0));
#pragma GCC unroll 9
  for (unsigned i = 0; i < kLowWords; ++i) quotient[i] ^= correction[kWords + i];
  const auto multiple = wide_product<Multiplier>(quotient, raised<kLowWords>(field.modulus, 0));

  const auto remainder = [&](unsigned i) { return i < kWords ? product[i] ^ multiple[i] : Word{}; };
#pragma GCC unroll 9
  for (unsigned i = 0; i < Polynomial::kWords; ++i)
    to.words[i] = (remainder(i) >> shift | remainder(i + 1) << 1 << (63 - shift))[0];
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
