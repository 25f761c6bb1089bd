#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "models/base/parameter.hpp"
#include "models/power/digitiser.hpp"
#include "models/power/probe_filter.hpp"
#include "models/power/probe_front_end.hpp"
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
  bool is_transparent() const { return has_no_front_end() && digitiser_.is_transparent(); }
  /// Appends each sample whose interval has ended: after t seconds there are floor(t *
  /// sample_rate). They do not depend on how the input is cut.
  void feed(std::span<const float> input, Samples& samples);
  /// Feeds `twin` the same, and filters only once. It must have the same settings and seed, and
  /// never be fed otherwise.
  void feed_with(Probe& twin, std::span<const float> input, Samples& samples, Samples& twins);

 private:
  bool has_no_front_end() const;
  /// Calls `take` with each piece of what the front end makes of `input`.
  void through_front_end(std::span<const float> input, const auto& take);

  std::variant<Resampler, ProbeFilter, ProbeFrontEnd> front_end_;
  Samples piece_;
  Digitiser digitiser_;
};

}  // namespace tandem
