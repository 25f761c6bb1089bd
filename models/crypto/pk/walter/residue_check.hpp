#pragma once

#include <cstdint>
#include <functional>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/host.hpp"

namespace tandem::pk::walter {

constexpr Counter kCheckCycles{"check_cycles", "Cycles of the residue check."};

/// Walter's check of a modular product: both sides of its equation must agree modulo a small
/// number.
class ResidueCheck {
 public:
  struct Settings {
    std::uint32_t divisor = 0;
    std::uint32_t retries = 1;

    void declare(ParameterBinder& binder);
  };

  /// The numbers are the stored ones, and not the multiplier's working copies.
  struct Task {
    const Number& a;
    const Number& b;
    const Number& modulus;
    unsigned shift;
    /// A product lies below so many times the modulus.
    unsigned bound = 1;
  };

  /// It takes one digit of so many bits in a cycle.
  ResidueCheck(const Settings& settings, unsigned digit);

  /// Calls `multiply` until its product passes. If the retries run out, it sets ALARM.
  Number guard(Run& run, const Task& task, const std::function<Product()>& multiply) const;

  std::uint64_t area_ge() const;

 private:
  bool passes(Run& run, const Task& task, const Product& product) const;

  Settings settings_;
  unsigned digit_;
};

}  // namespace tandem::pk::walter
