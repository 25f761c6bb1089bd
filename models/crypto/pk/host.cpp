#include "models/crypto/pk/host.hpp"

#include <algorithm>
#include <array>

#include "models/crypto/pk/registers.hpp"

namespace tandem::pk {
namespace {

Number negated_inverse(const Number& odd, unsigned bits) {
  // Each of Newton's steps doubles the bits that are right.
  Number inverse = 1;
  for (unsigned right = 1; right < bits; right *= 2)
    inverse = low_bits(inverse * (low_bits(odd * inverse, bits) + 2), bits);
  return inverse;
}

/// Montgomery's arithmetic on the host's words. Boost's powm divides after each product, and takes
/// ten times as long.
class Residues {
 public:
  using Residue = std::array<std::uint64_t, kWidest / 64 + 1>;

  explicit Residues(const Number& modulus)
      : modulus_(modulus),
        limbs_(limbs_of(modulus_)),
        inverse_(digit_of(negated_inverse(digit_of(modulus, 0, 64), 64), 0, 64)) {}

  Residue from(const Number& number) const {
    Residue residue{};
    const Number scaled = (number << 64 * limbs_.size()) % modulus_;
    std::ranges::copy(limbs_of(scaled), residue.begin());
    return residue;
  }

  Number to_number(Residue residue) const {
    multiply(residue, Residue{1});
    return from_limbs(std::span(residue).first(limbs_.size())) % modulus_;
  }

  /// It keeps values within as many words as the modulus has, but not below it.
  void multiply(Residue& a, const Residue& b) const {
    const std::size_t size = limbs_.size();
    Residue sum;
    std::fill_n(sum.begin(), size + 1, 0);
    for (std::size_t i = 0; i < size; ++i) {
      Wide row = Wide{a[0]} * b[i] + sum[0];
      const std::uint64_t quotient = low(row) * inverse_;
      Wide reduced = Wide{quotient} * limbs_[0] + low(row);
      for (std::size_t j = 1; j < size; ++j) {
        row = Wide{a[j]} * b[i] + sum[j] + high(row);
        reduced = Wide{quotient} * limbs_[j] + low(row) + high(reduced);
        sum[j - 1] = low(reduced);
      }
      const Wide top = Wide{sum[size]} + high(row) + high(reduced);
      sum[size - 1] = low(top);
      sum[size] = high(top);
    }
    std::uint64_t borrow = 0;
    for (std::size_t j = 0; j < size; ++j) {
      const Wide difference = Wide{sum[j]} - Wide{limbs_[j]} * sum[size] - borrow;
      a[j] = low(difference);
      borrow = high(difference) & 1;
    }
  }

 private:
  using Wide = unsigned __int128;
  static std::uint64_t low(Wide wide) { return static_cast<std::uint64_t>(wide); }
  static std::uint64_t high(Wide wide) { return static_cast<std::uint64_t>(wide >> 64); }

  Number modulus_;
  std::span<const std::uint64_t> limbs_;
  std::uint64_t inverse_;
};

}  // namespace

Product HostMontgomery::product(const Number& a, const Number& b, const Number& modulus,
                                unsigned shift) {
  if (modulus != modulus_ || shift != shift_) {
    modulus_ = modulus;
    shift_ = shift;
    inverse_ = negated_inverse(modulus, shift);
  }
  const Number whole = a * b;
  Number quotient = low_bits(low_bits(whole, shift) * inverse_, shift);
  Number value = (whole + quotient * modulus) >> shift;
  return {std::move(value), std::move(quotient)};
}

Number host_power(const Number& base, const Number& exponent, const Number& modulus) {
  if (!is_odd(modulus)) return powm(base, exponent, modulus);
  constexpr unsigned kWindow = 4;
  const Residues residues(modulus);
  std::array<Residues::Residue, 1 << kWindow> powers{residues.from(1), residues.from(base)};
  for (std::size_t i = 2; i < powers.size(); ++i) {
    powers[i] = powers[i - 1];
    residues.multiply(powers[i], powers[1]);
  }
  Residues::Residue result = powers[0];
  for (unsigned digit = digits_in(bit_length(exponent), kWindow); digit-- > 0;) {
    for (unsigned i = 0; i < kWindow; ++i) residues.multiply(result, result);
    residues.multiply(result, powers[digit_of(exponent, digit, kWindow)]);
  }
  return residues.to_number(result);
}

}  // namespace tandem::pk
