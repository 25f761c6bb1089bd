#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/power/resampler.hpp"

namespace tandem {

/// Adds signals of several rates up on one time axis. It is a value.
class Mixer {
 public:
  Mixer(std::span<const std::uint64_t> input_hertz, std::uint64_t output_hertz);

  /// The next outputs would be those of its only input, so they need not pass through it.
  bool is_transparent() const;
  void feed(std::size_t input, std::span<const float> values);
  /// How many outputs have all their inputs.
  std::size_t ready() const;
  /// Replaces `sum` with the next `count` of those.
  void take(std::size_t count, Samples& sum);

 private:
  struct Input {
    Resampler resampler;
    Samples waiting{};
  };

  std::vector<Input> inputs_;
};

}  // namespace tandem
