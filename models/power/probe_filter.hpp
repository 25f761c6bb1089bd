#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "models/power/low_pass.hpp"
#include "models/power/resampler.hpp"

namespace tandem {

/// What a ProbeFrontEnd does, many times faster, if there is no jitter and one rate is a multiple
/// of the other. It filters at the higher one.
class ProbeFilter {
 public:
  ProbeFilter(std::uint64_t from_hertz, std::uint64_t to_hertz, std::uint64_t bandwidth_hertz);

  void feed(std::span<const float> input, Samples& output);

 private:
  /// Appends the filtered signal's mean over each input.
  void filter(std::span<const float> input, Samples& means);

  std::variant<LowPass<float>, LowPass<double>> low_pass_;
  bool is_settled_ = false;
  bool is_faster_out_;
  Resampler resampler_;
  Samples between_;
};

}  // namespace tandem
