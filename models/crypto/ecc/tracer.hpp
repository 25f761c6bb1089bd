#pragma once

#include "models/base/activity.hpp"
#include "models/crypto/math/polynomial.hpp"

namespace tandem::ecc {

inline constexpr SourceType kOperandsSource{
    "operands", 1e-12, "The two operand latches, and the operand that takes a result."};
inline constexpr SourceType kScannedBitSource{
    "scanned_bit", 4e-12,
    "The bit of the scalar, or of an inversion's exponent, that steers it, and a digit's sign."};

/// Where the sequencer and the multiplier report what switches.
struct Tracer {
  /// Up to `multiplier_bits` of the multiplier's registers switch in a cycle.
  Tracer(Activity& to, const SourceType& multiplier_type, unsigned multiplier_bits,
         unsigned max_degree)
      : activity(to) {
    activity.connect(multiplier, multiplier_type, multiplier_bits);
    activity.connect(operands, kOperandsSource, 3 * max_degree);
    activity.connect(scanned_bit, kScannedBitSource, 2);
  }
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  /// A register of `source` that held `old` takes `value`.
  void overwrite(const Source& source, std::uint64_t cycle, const math::Polynomial& old,
                 const math::Polynomial& value) {
    Femtojoules energy = 0;
    for (unsigned i = 0; i < math::Polynomial::kWords; ++i)
      energy += source.overwrite(old.words[i], value.words[i]);
    activity.add(cycle, energy);
  }

  Activity& activity;
  Source multiplier;
  Source operands;
  Source scanned_bit;
};

}  // namespace tandem::ecc
