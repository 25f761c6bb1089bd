#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/base/parameter.hpp"
#include "models/power/resampler.hpp"

namespace tandem {

/// One channel of an oscilloscope. It is a value. Channels with the same settings and seed take their
/// samples at the same moments.
class Probe {
 public:
  struct Settings {
    std::optional<std::uint64_t> sample_rate;
    std::optional<std::uint64_t> serial_baud;

    void declare(ParameterBinder& binder);
  };

  enum class Signal : std::uint8_t {
    /// These two get noise, each its own, and are quantised.
    kChipCurrent,
    kPinCurrent,
    /// A voltage, or a share of the chip's current.
    kClean
  };

  /// `settings.sample_rate` must be set.
  Probe(const Settings& settings, std::uint64_t input_hertz, Signal signal, std::uint64_t seed);

  /// Its samples are its input, so nobody need feed it.
  bool is_transparent() const { return is_transparent_; }
  /// Appends each sample whose interval has ended: after t seconds there are floor(t * sample_rate).
  /// They do not depend on how the input is cut.
  void feed(std::span<const float> input, std::vector<float>& samples);

 private:
  bool is_transparent_;
  Resampler resampler_;
};

}  // namespace tandem
