#include "models/power/probe_front_end.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

namespace tandem {

ProbeFrontEnd::ProbeFrontEnd(std::uint64_t from_hertz, std::uint64_t to_hertz,
                             std::optional<std::uint64_t> bandwidth_hertz, double jitter_seconds,
                             ProbeNoise jitter)
    : whole_length_(from_hertz / to_hertz),
      part_length_(from_hertz % to_hertz),
      parts_(to_hertz),
      per_part_(1 / static_cast<double>(to_hertz)),
      outputs_per_input_(static_cast<double>(to_hertz) / static_cast<double>(from_hertz)),
      time_constant_(bandwidth_hertz
                         ? static_cast<double>(from_hertz) /
                               (2 * std::numbers::pi * static_cast<double>(*bandwidth_hertz))
                         : 0),
      decay_(bandwidth_hertz ? std::exp(-1 / time_constant_) : 0),
      jitter_rms_(jitter_seconds * static_cast<double>(from_hertz)),
      jitter_(std::move(jitter)),
      lead_(std::ceil(2 * kMostJitter * jitter_rms_)),
      recent_(std::bit_ceil(static_cast<std::size_t>(lead_) + 32)) {}

void ProbeFrontEnd::push(double value) {
  Input& present = input_at(inputs_);
  present.value = value;
  const Input next{.filtered = value + (present.filtered - value) * decay_,
                   .integral = present.integral + value};
  input_at(++inputs_) = next;
  if ((inputs_ & (recent_.size() - 1)) != 0) return;
  // Only differences matter, and a growing integral would lose their digits.
  for (Input& each : recent_) each.integral -= next.integral;
  opening_integral_ -= next.integral;
}

double ProbeFrontEnd::integral() {
  // The filter is y = x - RC dy/dt.
  if (part_edge_ == 0 && delay_ == 0) {
    const Input& input = input_at(whole_edge_);
    return input.integral - time_constant_ * input.filtered;
  }
  // Counting from a whole number of inputs before the edge makes truncation round down.
  const double time = lead_ + static_cast<double>(part_edge_) * per_part_ - delay_;
  // Before time 0, the signal has always had its first value.
  const std::int64_t first =
      static_cast<std::int64_t>(whole_edge_) - static_cast<std::int64_t>(lead_);
  const std::int64_t whole = std::max(static_cast<std::int64_t>(time), -first);
  const double within = time - static_cast<double>(whole);
  const Input& input = input_at(first + whole);
  double filtered = input.filtered;
  if (time_constant_ != 0 && within > 0)
    filtered = input.value + (filtered - input.value) * std::exp(-within / time_constant_);
  return input.integral + input.value * within - time_constant_ * filtered;
}

void ProbeFrontEnd::open() {
  if (jitter_rms_ != 0)
    delay_ =
        jitter_rms_ * (kMostJitter + std::clamp(jitter_.at(outputs_), -kMostJitter, kMostJitter));
  // Without jitter, it begins where the last one ended.
  if (jitter_rms_ != 0 || outputs_ == 0) opening_integral_ = integral();
  whole_edge_ += whole_length_;
  part_edge_ += part_length_;
  if (part_edge_ >= parts_) {
    part_edge_ -= parts_;
    ++whole_edge_;
  }
}

void ProbeFrontEnd::feed(std::span<const float> input, Samples& output) {
  if (inputs_ == 0 && !input.empty()) {
    input_at(0) = {.value = input.front(), .filtered = input.front()};
    open();
  }
  for (const float value : input) {
    push(value);
    while (whole_edge_ + (part_edge_ != 0 ? 1 : 0) <= inputs_) {
      const double closing = integral();
      output.push_back(static_cast<float>((closing - opening_integral_) * outputs_per_input_));
      opening_integral_ = closing;
      ++outputs_;
      open();
    }
  }
}

}  // namespace tandem
