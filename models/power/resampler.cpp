#include "models/power/resampler.hpp"

#include <algorithm>
#include <numeric>

#include "models/base/vectorised.hpp"

namespace tandem {
namespace {

/// The compiler vectorises across a short run only if it knows the length.
[[gnu::always_inline]] inline void with_known(std::size_t length, const auto& work) {
  switch (length) {
    case 2: return work(2);
    case 4: return work(4);
    case 8: return work(8);
    default: return work(length);
  }
}

VECTORISED void repeat(std::span<const float> input, std::size_t length, float* __restrict output) {
  with_known(length, [=](std::size_t times) __attribute__((always_inline)) {
    for (std::size_t at = 0; at < input.size(); ++at)
      std::fill_n(output + at * times, times, input[at]);
  });
}

VECTORISED void average(const float* input, std::size_t length, std::span<float> means) {
  with_known(length, [=](std::size_t count) __attribute__((always_inline)) {
    for (std::size_t at = 0; at < means.size(); ++at) {
      double sum = input[at * count];
      for (std::size_t each = 1; each < count; ++each) sum += input[at * count + each];
      means[at] = static_cast<float>(sum / static_cast<double>(count));
    }
  });
}

}  // namespace

Resampler::Resampler(std::uint64_t from_hertz, std::uint64_t to_hertz)
    : input_length_(to_hertz / std::gcd(from_hertz, to_hertz)),
      output_length_(from_hertz / std::gcd(from_hertz, to_hertz)) {}

void Resampler::feed(std::span<const float> input, Samples& output) {
  if (is_transparent()) return append(output, input);
  if (output_length_ == 1) {
    repeat(input, input_length_, extend(output, input.size() * input_length_).data());
    return;
  }
  if (input_length_ == 1) {
    for (; filled_ != 0 && !input.empty(); input = input.subspan(1)) feed_one(input[0], output);
    const auto means = extend(output, input.size() / output_length_);
    average(input.data(), output_length_, means);
    input = input.subspan(means.size() * output_length_);
  }
  for (const float value : input) feed_one(value, output);
}

void Resampler::feed_one(float value, Samples& output) {
  std::uint64_t left = input_length_;
  if (filled_ != 0) {
    const std::uint64_t share = std::min(left, output_length_ - filled_);
    sum_ += static_cast<double>(value) * static_cast<double>(share);
    filled_ += share;
    left -= share;
    if (filled_ < output_length_) return;
    output.push_back(static_cast<float>(sum_ / static_cast<double>(output_length_)));
  }
  if (left >= output_length_) std::ranges::fill(extend(output, left / output_length_), value);
  filled_ = left % output_length_;
  sum_ = static_cast<double>(value) * static_cast<double>(filled_);
}

}  // namespace tandem
