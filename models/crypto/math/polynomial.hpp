#pragma once

#include <array>
#include <cstdint>

#include "models/crypto/math/wide_bits.hpp"

namespace tandem::math {

/// A polynomial over GF(2) of degree below 576. The coefficient of x^i is bit i.
struct Polynomial {
  static constexpr unsigned kWords = 9;
  static constexpr unsigned kBits = 64 * kWords;

  std::array<std::uint64_t, kWords> words{};

  bool operator==(const Polynomial&) const = default;

  bool bit(unsigned index) const { return (words[index / 64] >> index % 64 & 1) != 0; }
  void flip(unsigned index) { words[index / 64] ^= std::uint64_t{1} << index % 64; }
  bool is_zero() const { return *this == Polynomial{}; }

  std::uint32_t word32(unsigned index) const {
    return static_cast<std::uint32_t>(words[index / 2] >> 32 * (index % 2));
  }
  void set_word32(unsigned index, std::uint32_t value) {
    words[index / 2] ^= std::uint64_t{word32(index) ^ value} << 32 * (index % 2);
  }

  /// The terms below x^degree.
  Polynomial truncated(unsigned degree) const {
    Polynomial low;
    for (unsigned i = 0; i < degree / 64; ++i) low.words[i] = words[i];
    if (degree % 64 != 0)
      low.words[degree / 64] = words[degree / 64] & ~std::uint64_t{0} >> (64 - degree % 64);
    return low;
  }

  friend Polynomial operator+(Polynomial a, const Polynomial& b) {
    for (unsigned i = 0; i < kWords; ++i) a.words[i] ^= b.words[i];
    return a;
  }
  /// Terms that do not fit are dropped.
  friend Polynomial operator<<(const Polynomial& a, unsigned places) {
    return {(WideBits<kWords>{a.words} << places).words};
  }
  friend Polynomial operator>>(const Polynomial& a, unsigned places) {
    return {(WideBits<kWords>{a.words} >> places).words};
  }
};

}  // namespace tandem::math
