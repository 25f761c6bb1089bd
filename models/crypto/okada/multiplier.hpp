#pragma once

#include <cstdint>
#include <type_traits>
#include <variant>
#include <vector>

#include "models/crypto/ecc/multiplier.hpp"
#include "models/crypto/math/wide_bits.hpp"

namespace tandem::okada {

/// How the multiplier cuts up the elements of a field.
struct Shape {
  unsigned w1;
  unsigned w2;
  unsigned degree = 0;

  unsigned blocks() const { return (degree + w1 - 1) / w1; }
  unsigned digits() const { return (degree + w2 - 1) / w2; }
  /// A, F and R are moved up by this many places, so that x^m lies just above the top block.
  unsigned alignment() const { return blocks() * w1 - degree; }
  /// A converted B lies at the top of its register too, so its digits reach this far below x^0.
  unsigned excess() const { return digits() * w2 - degree; }
};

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
class Multiplier final : public ecc::CopiedMultiplier<Multiplier> {
 public:
  static constexpr unsigned kWidest = 576;

  /// w2 may not exceed w1: the quotient digit must lie within the top block.
  Multiplier(unsigned w1, unsigned w2);

  /// It clears R.
  void start(const math::BinaryField& field, const math::Polynomial& a, const math::Polynomial& b,
             unsigned places, ecc::Tracer* tracer, std::uint64_t cycle) override;
  bool busy() const override { return digit_ > 0; }
  std::uint64_t step(std::uint64_t most, ecc::Tracer* tracer, std::uint64_t cycle) override;
  math::Polynomial product() const override;

 private:
  template <class Bits>
  void tabulate(const math::Polynomial& value, std::vector<Bits>& multiples) const;
  template <class Bits, class Listener>
  void take_steps(Datapath<Bits>& datapath, std::uint64_t count, Listener listener);

  Shape shape_;

  /// The narrowest that will do.
  std::variant<Datapath<std::uint64_t>, Datapath<__uint128_t>, Datapath<math::WideBits<4>>,
               Datapath<math::WideBits<2 * kWidest / 64>>>
      datapath_;
  math::Polynomial b_;
  unsigned b_places_ = 0;

  unsigned digit_ = 0;  // Digits and blocks that are left.
  unsigned block_ = 0;
};

}  // namespace tandem::okada
