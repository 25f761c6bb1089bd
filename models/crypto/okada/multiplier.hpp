#pragma once

#include <cstdint>
#include <type_traits>
#include <variant>
#include <vector>

#include "models/crypto/math/binary_field.hpp"
#include "models/crypto/math/wide_bits.hpp"

namespace tandem::okada {

struct Tracer;

/// The paper's registers. A `Bits` holds the w1 + w2 bits of a block times a digit.
template <class Bits>
struct Datapath {
  using Digit = std::conditional_t<std::is_class_v<Bits>, Bits, std::uint64_t>;

  /// For each block, its products with all values of a few bits of a digit.
  std::vector<Bits> a;
  std::vector<Bits> f;
  std::vector<Bits> r;
  Digit bi{};
  Digit e{};
  Digit uc{};
};

/// The w1 x w2 multiplier of Okada, Torii, Itoh and Takenaka (their Algorithms 3 and 4), a cycle at
/// a time. Each cycle takes one w1-bit block of A and one w2-bit digit of B, both from the top.
class Multiplier {
 public:
  static constexpr unsigned kWidest = 576;

  /// w2 may not exceed w1: the quotient digit must lie within the top block.
  Multiplier(unsigned w1, unsigned w2);

  /// The steps of a multiplication.
  std::uint32_t cycles(unsigned degree) const { return blocks(degree) * digits(degree); }

  /// Clears R, which `tracer` hears of for `cycle`.
  void start(const math::BinaryField& field, const math::Polynomial& a, const math::Polynomial& b,
             Tracer* tracer = nullptr, std::uint64_t cycle = 0);
  bool busy() const { return digit_ > 0; }
  /// Takes up to `most` steps, of which the first is in `cycle`, and says how many.
  std::uint64_t step(std::uint64_t most = 1, Tracer* tracer = nullptr, std::uint64_t cycle = 0);
  math::Polynomial product() const;

 private:
  unsigned blocks(unsigned degree) const { return (degree + w1_ - 1) / w1_; }
  unsigned digits(unsigned degree) const { return (degree + w2_ - 1) / w2_; }
  template <class Bits>
  void tabulate(const math::Polynomial& value, std::vector<Bits>& multiples) const;
  template <class Bits, class Listener>
  void take_steps(Datapath<Bits>& datapath, std::uint64_t count, Listener listener);

  unsigned w1_;
  unsigned w2_;
  unsigned degree_ = 0;
  /// A, F and R are moved up by this many places, so that x^m lies just above the top block.
  unsigned alignment_ = 0;

  /// The narrowest that will do.
  std::variant<Datapath<std::uint64_t>, Datapath<__uint128_t>, Datapath<math::WideBits<4>>,
               Datapath<math::WideBits<2 * kWidest / 64>>>
      datapath_;
  math::Polynomial b_;

  unsigned digit_ = 0;  // Digits and blocks that are left.
  unsigned block_ = 0;
};

}  // namespace tandem::okada
