#include "models/power/digitiser.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "models/base/vectorised.hpp"

namespace tandem {
namespace {

using enum Digitiser::Kind;

/// With these, floats find a level to within a hundredth of a step.
constexpr std::uint32_t kMostCoarseBits = 16;

template <class Real>
[[gnu::always_inline]] inline auto rounding_to(Real step) {
  // A sum of this size has no digits after the point.
  constexpr Real kLarge = Real{1.5} / std::numeric_limits<Real>::epsilon();
  return [step, per_step = 1 / step](float value) {
    return static_cast<float>((value * per_step + kLarge - kLarge) * step);
  };
}

/// `noise` may be null.
VECTORISED void digitise(Digitiser::Kind kind, Digitiser::Scale scale, std::span<const float> input,
                         const float* noise, float* __restrict samples) {
  const std::size_t count = input.size();
  const auto for_all = [&](auto finish) __attribute__((always_inline)) {
    if (noise == nullptr) {
      for (std::size_t at = 0; at < count; ++at) samples[at] = finish(input[at]);
      return;
    }
#pragma GCC unroll 2
    for (std::size_t at = 0; at < count; ++at)
      samples[at] = finish(input[at] + scale.rms * noise[at]);
  };
  // Floats that are not negative have the order of their bits, and integers vectorise better.
  const auto clip = [top = std::bit_cast<std::int32_t>(scale.top)](float value) {
    return std::bit_cast<float>(std::min(std::max(std::bit_cast<std::int32_t>(value), 0), top));
  };
  const auto coarse = rounding_to(static_cast<float>(scale.step));
  const auto fine = rounding_to(scale.step);
  switch (kind) {
    case kUnclipped: return for_all([](float value) { return value; });
    case kClipped: return for_all(clip);
    case kCoarse: return for_all([=](float value) { return clip(coarse(value)); });
    case kFine: return for_all([=](float value) { return clip(fine(value)); });
  }
}

}  // namespace

Digitiser::Digitiser(double rms, ProbeNoise noise, std::optional<double> full_scale,
                     std::optional<std::uint32_t> bits)
    : scale_{.rms = static_cast<float>(rms), .top = static_cast<float>(full_scale.value_or(0))},
      noise_(std::move(noise)) {
  if (full_scale) kind_ = kClipped;
  if (!bits) return;
  const auto steps = static_cast<float>((1 << *bits) - 1);
  kind_ = *bits <= kMostCoarseBits ? kCoarse : kFine;
  scale_.step = static_cast<double>(scale_.top) / steps;
  // The highest level must reach the top, where it is clipped.
  if (const auto step = static_cast<float>(scale_.step);
      kind_ == kCoarse && step * steps < scale_.top)
    scale_.step = std::nextafter(step, scale_.top);
}

void Digitiser::feed(std::span<const float> input, Samples& samples) {
  while (!input.empty()) {
    const auto noise = scale_.rms == 0 ? std::span<const float>() : noise_.from(count_);
    const std::size_t count = noise.empty() ? input.size() : std::min(input.size(), noise.size());
    digitise(kind_, scale_, input.first(count), noise.data(), extend(samples, count).data());
    input = input.subspan(count);
    count_ += count;
  }
}

}  // namespace tandem
