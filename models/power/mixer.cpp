#include "models/power/mixer.hpp"

#include <algorithm>

namespace tandem {

Mixer::Mixer(std::span<const std::uint64_t> input_hertz, std::uint64_t output_hertz) {
  for (const std::uint64_t hertz : input_hertz) inputs_.push_back({Resampler(hertz, output_hertz)});
}

bool Mixer::is_transparent() const {
  const Input& first = inputs_.front();
  return inputs_.size() == 1 && first.resampler.is_transparent() && first.waiting.empty();
}

void Mixer::feed(std::size_t input, std::span<const float> values) {
  inputs_[input].resampler.feed(values, inputs_[input].waiting);
}

std::size_t Mixer::ready() const {
  const auto waiting = [](const Input& each) { return each.waiting.size(); };
  return waiting(*std::ranges::min_element(inputs_, {}, waiting));
}

void Mixer::take(std::size_t count, Samples& sum) {
  if (Samples& only = inputs_.front().waiting; inputs_.size() == 1 && only.size() == count) {
    sum.swap(only);
    only.clear();
    return;
  }
  sum.assign(count, 0);
  for (Input& input : inputs_) {
    for (std::size_t at = 0; at < count; ++at) sum[at] += input.waiting[at];
    input.waiting.erase(input.waiting.begin(),
                        input.waiting.begin() + static_cast<std::ptrdiff_t>(count));
  }
}

}  // namespace tandem
