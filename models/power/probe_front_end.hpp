#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/power/probe_noise.hpp"

namespace tandem {

/// A Resampler with a first-order low-pass filter before it, and intervals that jitter. Each output
/// is exact at any two rates: it is a difference of the filtered signal's integral.
class ProbeFrontEnd {
 public:
  /// Jitter is clipped to this many times its RMS value. The signal is late by as much, since a
  /// sample cannot wait for input beyond its own interval.
  static constexpr float kMostJitter = 3;

  ProbeFrontEnd(std::uint64_t from_hertz, std::uint64_t to_hertz,
                std::optional<std::uint64_t> bandwidth_hertz, double jitter_seconds,
                ProbeNoise jitter);

  /// Appends each output whose nominal interval has ended. They do not depend on how the input is
  /// cut.
  void feed(std::span<const float> input, Samples& output);

 private:
  // Times are in inputs.

  struct Input {
    double value = 0;
    /// At its start: the filter's output, and the integral of the unfiltered signal.
    double filtered = 0;
    double integral = 0;
  };

  Input& input_at(std::uint64_t index) { return recent_[index & (recent_.size() - 1)]; }
  void push(double value);
  /// Of the filtered signal, up to `delay_` before the next edge.
  double integral();
  /// Begins an output at the next edge, and moves that on.
  void open();

  /// An output lasts `whole_length_` and `part_length_ / parts_`.
  std::uint64_t whole_length_;
  std::uint64_t part_length_;
  std::uint64_t parts_;
  double per_part_;
  double outputs_per_input_;
  /// 0 without a filter.
  double time_constant_;
  double decay_;
  double jitter_rms_;
  ProbeNoise jitter_;
  /// A whole number that no delay exceeds.
  double lead_;

  /// A ring, as long as jitter looks back.
  std::vector<Input> recent_;
  std::uint64_t inputs_ = 0;
  std::uint64_t outputs_ = 0;
  /// The next edge between two nominal intervals.
  std::uint64_t whole_edge_ = 0;
  std::uint64_t part_edge_ = 0;
  /// Of the output that is under way.
  double delay_ = 0;
  double opening_integral_ = 0;
};

}  // namespace tandem
