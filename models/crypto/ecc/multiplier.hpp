#pragma once

#include <any>
#include <cstdint>

#include "models/crypto/math/binary_field.hpp"

namespace tandem::ecc {

struct Tracer;

/// A processor's multiplier, a cycle at a time.
class Multiplier {
 public:
  virtual ~Multiplier() = default;

  /// Loads the factors of a * b * x^places, which `tracer` hears of for `cycle`. `places` is 0, or
  /// the `excess` of the processor's Timing.
  virtual void start(const math::BinaryField& field, const math::Polynomial& a,
                     const math::Polynomial& b, unsigned places, Tracer* tracer,
                     std::uint64_t cycle) = 0;
  virtual bool busy() const = 0;
  /// Takes up to `most` steps, of which the first is in `cycle`, and says how many.
  virtual std::uint64_t step(std::uint64_t most, Tracer* tracer, std::uint64_t cycle) = 0;
  virtual math::Polynomial product() const = 0;

  virtual std::any save() const = 0;
  virtual void load(const std::any& saved) = 0;
};

/// Saves and loads a multiplier as a whole.
template <class Derived>
class CopiedMultiplier : public Multiplier {
 public:
  std::any save() const final { return static_cast<const Derived&>(*this); }
  void load(const std::any& saved) final {
    static_cast<Derived&>(*this) = std::any_cast<const Derived&>(saved);
  }

 private:
  friend Derived;
  CopiedMultiplier() = default;
};

}  // namespace tandem::ecc
