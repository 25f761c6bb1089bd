#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace tandem::math {

/// An unsigned number of more words than the host has a type for, with only the bitwise operators.
template <unsigned kWords>
struct WideBits {
  std::array<std::uint64_t, kWords> words{};

  friend WideBits operator^(WideBits a, const WideBits& b) {
    for (unsigned i = 0; i < kWords; ++i) a.words[i] ^= b.words[i];
    return a;
  }
  friend WideBits operator&(WideBits a, const WideBits& b) {
    for (unsigned i = 0; i < kWords; ++i) a.words[i] &= b.words[i];
    return a;
  }
  friend WideBits operator<<(const WideBits& a, unsigned places) {
    WideBits moved;
    std::uint64_t carry = 0;
    for (unsigned from = 0, to = places / 64; to < kWords; ++from, ++to) {
      moved.words[to] = a.words[from] << places % 64 | carry;
      carry = a.words[from] >> 1 >> (63 - places % 64);
    }
    return moved;
  }
  friend WideBits operator>>(const WideBits& a, unsigned places) {
    WideBits moved;
    std::uint64_t carry = 0;
    for (unsigned from = kWords; from-- > places / 64;) {
      moved.words[from - places / 64] = a.words[from] >> places % 64 | carry;
      carry = a.words[from] << 1 << (63 - places % 64);
    }
    return moved;
  }
};

/// The words of a WideBits, or of one of the host's own numbers, with the low one first.
template <class Bits>
using WordsOf = std::array<std::uint64_t, sizeof(Bits) / sizeof(std::uint64_t)>;

template <class Bits>
WordsOf<Bits> words_of(const Bits& bits) {
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<WordsOf<Bits>>(bits);
}

}  // namespace tandem::math
