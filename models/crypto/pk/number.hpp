#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <cstdint>
#include <span>

namespace tandem::pk {

/// An integer of any size, or a polynomial over GF(2). Up to 1,216 bits need no allocation.
using Number = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<1216, 0>,
                                             boost::multiprecision::et_off>;

constexpr unsigned digits_in(unsigned bits, unsigned digit) { return (bits + digit - 1) / digit; }

inline Number two_to(unsigned power) { return Number(1) << power; }
inline bool is_odd(const Number& number) { return bit_test(number, 0); }
inline unsigned bit_length(const Number& number) {
  return number == 0 ? 0 : static_cast<unsigned>(msb(number)) + 1;
}
/// Of its two's complement.
inline Number low_bits(const Number& number, unsigned count) {
  return number & (two_to(count) - 1);
}

/// Of its magnitude, the low one first.
inline std::span<const std::uint64_t> limbs_of(const Number& number) {
  static_assert(sizeof(boost::multiprecision::limb_type) == sizeof(std::uint64_t));
  return {reinterpret_cast<const std::uint64_t*>(number.backend().limbs()),
          number.backend().size()};
}
Number from_limbs(std::span<const std::uint64_t> limbs);

/// Of its magnitude. A digit has up to 64 bits.
inline std::uint64_t digit_of(const Number& number, unsigned index, unsigned bits) {
  const auto limbs = limbs_of(number);
  const auto limb = [limbs](unsigned at) { return at < limbs.size() ? limbs[at] : 0; };
  const unsigned first = index * bits;
  const std::uint64_t window = limb(first / 64) >> first % 64 | limb(first / 64 + 1)
                                                                    << 1 << (63 - first % 64);
  return window & ~std::uint64_t{0} >> (64 - bits);
}

}  // namespace tandem::pk
