#include "models/power/probe_filter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tandem {
namespace {

constexpr std::size_t kMost = LowPass<float>::kMost;
/// In inputs. Rounding errors add up over a time constant, so a longer one takes doubles.
constexpr double kLongestForFloats = 32;

}  // namespace

ProbeFilter::ProbeFilter(std::uint64_t from_hertz, std::uint64_t to_hertz,
                         std::uint64_t bandwidth_hertz)
    : is_faster_out_(to_hertz > from_hertz), resampler_(from_hertz, to_hertz) {
  const double time_constant = static_cast<double>(std::max(from_hertz, to_hertz)) /
                               (2 * std::numbers::pi * static_cast<double>(bandwidth_hertz));
  // Of its distance from an input, the filter's output loses `approach` by that input's end, and
  // `present` on average.
  const double approach = -std::expm1(-1 / time_constant);
  const double present = 1 - approach * time_constant;
  if (time_constant <= kLongestForFloats) {
    low_pass_ = LowPass<float>(present, approach - present, 1 - approach);
  } else {
    low_pass_ = LowPass<double>(present, approach - present, 1 - approach);
  }
}

void ProbeFilter::filter(std::span<const float> input, Samples& means) {
  float* to = extend(means, input.size()).data();
  if (auto* quick = std::get_if<LowPass<float>>(&low_pass_)) return quick->feed(input, to);
  alignas(64) std::array<double, kMost> exact;
  for (std::size_t first = 0; first < input.size(); first += kMost) {
    const std::size_t count = std::min(kMost, input.size() - first);
    std::get<LowPass<double>>(low_pass_).feed(input.subspan(first, count), exact.data());
    for (std::size_t at = 0; at < count; ++at) to[first + at] = static_cast<float>(exact[at]);
  }
}

void ProbeFilter::feed(std::span<const float> input, Samples& output) {
  if (!is_settled_ && !input.empty()) {
    std::visit([&](auto& each) { each.settle(input.front()); }, low_pass_);
    is_settled_ = true;
  }
  if (resampler_.is_transparent()) return filter(input, output);
  if (is_faster_out_) {
    resampler_.feed(input, between_);
    filter(between_, output);
  } else {
    filter(input, between_);
    resampler_.feed(between_, output);
  }
  between_.clear();
}

}  // namespace tandem
