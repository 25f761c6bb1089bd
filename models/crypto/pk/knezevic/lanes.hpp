#pragma once

#include <cstdint>

#include "models/crypto/pk/host.hpp"
#include "models/crypto/pk/run.hpp"

namespace tandem::pk::knezevic {

/// How a lane's digit multipliers are arranged.
enum class Datapath : std::uint8_t { kShortPath, kFewCycles, kSpecial, kSingle };

/// The thesis's sets of moduli whose quotient digits need no multiplier.
struct Sets {
  Sets(const Number& modulus, unsigned length, unsigned digit);

  bool below_a_power;  ///< S1
  bool above_a_power;  ///< S2
  bool ends_in_one;    ///< S3
  bool ends_in_ones;   ///< S4
};

/// The digit-serial reductions, interleaved with one product.
class Lanes {
 public:
  /// Its places, from kDatapathPlace on.
  enum Part : std::uint8_t { kSum, kSecondSum, kQuotient, kSecondQuotient, kA, kB, kM };

  /// A lane's share of the product.
  struct Share {
    /// The digits of A.
    unsigned a_first;
    unsigned a_end;
    /// The digits of B.
    unsigned b_first;
    unsigned b_end;
    /// Which of the two sums it uses.
    unsigned lane = 0;
  };

  Lanes(Run& run, Datapath datapath, unsigned digit, const Number& a, const Number& b);

  /// From B's top digit down: A * B[b_first, b_end), where A's digits stay in their places.
  Product barrett(const Share& share);
  /// From its lowest digit up: the same, divided by the weight of b_end.
  Product montgomery(const Share& share);
  /// Karatsuba's middle term, with A and B cut at `cut`.
  Number middle(unsigned cut);

  /// Adds or subtracts the modulus at most `passes` times. Each changes the quotient by
  /// 2^`shift`, and takes a pass over the digits, which with `always` an unneeded one does too.
  void correct(Product& product, unsigned shift, unsigned passes, bool always);
  /// Takes a pass as well.
  Number add(const Number& a, const Number& b);

  unsigned digits() const { return digits_; }

 private:
  Number digits_of(Latch& latch, unsigned first, unsigned end) const;
  /// The first partial product has no reduction to run beside.
  void prime();
  /// The cycles of a turn before its multiple of the modulus begins.
  unsigned lead_of(const Share& share) const;
  /// The quotient's digit, with any upset while that multiple is made.
  Number through_latch(const Share& share, Number digit);
  /// One turn of a lane: its multipliers' lines, its sum, and the time.
  void turn(const Share& share, Latch& sum, Number value, const Number& partial,
            const Number& multiple);
  Number barrett_digit(const Number& sum) const;
  Number montgomery_digit(const Number& sum) const;

  Run& run_;
  Datapath datapath_;
  unsigned digit_;
  unsigned digits_;
  Sets sets_;
  Number reciprocal_;
  std::uint64_t inverse_;
  Latch a_;
  Latch b_;
  Latch modulus_;
};

/// Barrett's constant is 2 to this power, divided by the modulus.
constexpr unsigned reciprocal_shift(unsigned length, unsigned digit) { return length + digit + 3; }

}  // namespace tandem::pk::knezevic
