#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "models/base/parameter.hpp"
#include "models/power/probe_front_end.hpp"
#include "models/power/probe_noise.hpp"
#include "models/power/resampler.hpp"

namespace tandem {

/// One channel of an oscilloscope. It is a value. Channels with the same settings and seed take
/// their samples at the same moments.
class Probe {
 public:
  struct Settings {
    std::optional<std::uint64_t> sample_rate{};
    std::optional<std::uint64_t> bandwidth{};
    double noise = 0;
    double jitter = 0;
    std::optional<std::uint32_t> bits{};
    std::optional<double> full_scale{};
    std::optional<std::uint64_t> serial_baud{};

    /// Throws ParameterError for `bits` without `full_scale`.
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
  /// Appends each sample whose interval has ended: after t seconds there are floor(t *
  /// sample_rate). They do not depend on how the input is cut.
  void feed(std::span<const float> input, std::vector<float>& samples);

 private:
  void quantise(std::span<float> samples) const;

  /// Without what does not apply to its signal.
  Settings settings_;
  bool is_transparent_;
  std::variant<Resampler, ProbeFrontEnd> front_end_;
  ProbeNoise noise_;
  std::uint64_t samples_ = 0;
};

}  // namespace tandem
