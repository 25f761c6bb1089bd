#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "models/power/probe.hpp"
#include "models/power/serial_line.hpp"

namespace tandem {

/// Signals over the same stretch of time. `serial`, `components` and `pc` may be empty.
struct Signals {
  std::span<const float> chip;
  std::span<const float> pin{};
  std::span<const float> core{};
  std::span<const float> serial{};
  /// Each component's share of `chip`.
  std::vector<std::span<const float>> components{};
  std::span<const std::uint32_t> pc{};
};

/// Takes samples, and the index of the first. It must not throw.
using SampleSink = std::function<void(std::uint64_t, const Signals&)>;

/// Puts a probe on each signal, and hands over those samples that are wanted. It is a value.
class Sampler {
 public:
  /// `components` is 0 unless their shares and the `pc` are wanted. If it `is_gated`, only samples
  /// are wanted within a span that `gate` has opened.
  Sampler(const Probe::Settings& settings, std::uint64_t step_hertz, std::uint64_t seed,
          std::size_t components, bool is_gated);

  /// Opens a span with 1, and closes it with -1, at a step that has not been fed yet.
  void gate(std::uint64_t step, int change);
  void print(std::uint64_t step, std::string_view text);

  /// Takes the next steps, without `serial`. Samples may wait for `deliver`.
  void feed(const Signals& steps, const SampleSink& sink);
  void deliver(const SampleSink& sink);

 private:
  struct Channel {
    Probe probe;
    std::vector<float> samples{};
  };
  enum Place : std::uint8_t { kChip, kPin, kCore, kSerial, kComponents };

  std::size_t waiting() const { return channels_.front().samples.size(); }
  void probe(const Signals& steps);
  void hand_over(const Signals& samples, const SampleSink& sink);

  std::uint64_t step_hertz_;
  std::uint64_t sample_hertz_;
  std::vector<Channel> channels_;
  std::vector<std::uint32_t> pc_;
  std::optional<SerialLine> line_;
  std::vector<float> line_volts_;
  std::uint64_t steps_ = 0;
  std::uint64_t delivered_ = 0;

  /// By sample.
  std::map<std::uint64_t, int> edges_;
  int open_spans_;
};

}  // namespace tandem
