#pragma once

#include <cstdint>
#include <span>

#include "models/power/samples.hpp"

namespace tandem {

/// Changes a signal's rate. The input is constant within each of its intervals, and each output is
/// the mean over its own; both begin at time 0. It is a value, and never drifts.
class Resampler {
 public:
  Resampler(std::uint64_t from_hertz, std::uint64_t to_hertz);

  /// Appends each output whose interval has ended. They do not depend on how the input is cut.
  void feed(std::span<const float> input, Samples& output);
  bool is_transparent() const { return input_length_ == output_length_; }

 private:
  void feed_one(float value, Samples& output);

  /// The lengths of an input and of an output, in a unit that divides both.
  std::uint64_t input_length_;
  std::uint64_t output_length_;
  /// Of the output that is under way.
  std::uint64_t filled_ = 0;
  double sum_ = 0;
};

}  // namespace tandem
