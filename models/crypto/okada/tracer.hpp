#pragma once

#include "models/base/activity.hpp"

namespace tandem::okada {

inline constexpr SourceType kMultiplierSource{
    "multiplier", 1.5e-12, "The multiplier's registers: R, UC, E and the digit of B."};
inline constexpr SourceType kOperandsSource{
    "operands", 1e-12, "The two operand latches, and the operand that takes a result."};
inline constexpr SourceType kScannedBitSource{
    "scanned_bit", 4e-12, "The bit of the scalar, or of an inversion's exponent, that steers it."};

/// Where the sequencer and the multiplier report what switches.
struct Tracer {
  Tracer(Activity& to, unsigned w1, unsigned w2, unsigned max_degree) : activity(to) {
    // With no overhead, R is cleared in the cycle of the first step.
    activity.connect(multiplier, kMultiplierSource, max_degree + 2 * w1 + 3 * w2);
    activity.connect(operands, kOperandsSource, 3 * max_degree);
    activity.connect(scanned_bit, kScannedBitSource, 1);
  }
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  Activity& activity;
  Source multiplier;
  Source operands;
  Source scanned_bit;
};

}  // namespace tandem::okada
