#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "models/power/probe_noise.hpp"
#include "models/power/samples.hpp"

namespace tandem {

/// The end of a probe: it adds noise, rounds and clips. It is a value.
class Digitiser {
 public:
  /// `bits` needs `full_scale`.
  Digitiser(double rms, ProbeNoise noise, std::optional<double> full_scale,
            std::optional<std::uint32_t> bits);

  bool is_transparent() const { return scale_.rms == 0 && kind_ == Kind::kUnclipped; }
  /// Appends a sample for each input.
  void feed(std::span<const float> input, Samples& samples);

  enum class Kind : std::uint8_t { kUnclipped, kClipped, kCoarse, kFine };
  struct Scale {
    float rms = 0;
    float top = 0;
    /// From one level to the next.
    double step = 1;
  };

 private:
  Kind kind_ = Kind::kUnclipped;
  Scale scale_;
  ProbeNoise noise_;
  std::uint64_t count_ = 0;
};

}  // namespace tandem
