#include "models/power/resampler.hpp"

#include <algorithm>
#include <numeric>

namespace tandem {

Resampler::Resampler(std::uint64_t from_hertz, std::uint64_t to_hertz)
    : input_length_(to_hertz / std::gcd(from_hertz, to_hertz)),
      output_length_(from_hertz / std::gcd(from_hertz, to_hertz)) {}

void Resampler::feed(std::span<const float> input, std::vector<float>& output) {
  if (input_length_ == output_length_) {
    output.insert(output.end(), input.begin(), input.end());
    return;
  }
  for (const float value : input) {
    std::uint64_t left = input_length_;
    if (filled_ != 0) {
      const std::uint64_t share = std::min(left, output_length_ - filled_);
      sum_ += static_cast<double>(value) * static_cast<double>(share);
      filled_ += share;
      left -= share;
      if (filled_ < output_length_) continue;
      output.push_back(static_cast<float>(sum_ / static_cast<double>(output_length_)));
    }
    output.insert(output.end(), left / output_length_, value);
    filled_ = left % output_length_;
    sum_ = static_cast<double>(value) * static_cast<double>(filled_);
  }
}

}  // namespace tandem
