#pragma once

#include <cstdint>

#include "models/crypto/ecc/multiplier.hpp"

namespace tandem::orlando_paar {

/// The multiplier of Orlando and Paar's Algorithm 3. Each cycle takes one digit of B, from the
/// least significant, and the sum is reduced only at the end.
class Multiplier final : public ecc::CopiedMultiplier<Multiplier> {
 public:
  /// `digit` is at most the field's degree.
  Multiplier(const math::BinaryField& field, unsigned digit) : field_(field), digit_(digit) {}

  void start(const math::BinaryField& field, const math::Polynomial& a, const math::Polynomial& b,
             unsigned places, ecc::Tracer* tracer, std::uint64_t cycle) override;
  bool busy() const override { return digits_left_ > 0; }
  std::uint64_t step(std::uint64_t most, ecc::Tracer* tracer, std::uint64_t cycle) override;
  math::Polynomial product() const override;

 private:
  struct Registers {
    math::Polynomial a{};
    math::Polynomial b{};
    /// The terms of the sum below x^m, and those from there up.
    math::Polynomial low{};
    math::Polynomial high{};
  };

  void clock_in(const Registers& next, ecc::Tracer* tracer, std::uint64_t cycle);

  math::BinaryField field_;
  unsigned digit_;
  Registers registers_;
  unsigned digits_left_ = 0;
};

}  // namespace tandem::orlando_paar
