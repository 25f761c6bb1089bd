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
  /// are wanted within a span that `gate` has opened. With `ideal_volts`, the core always has
  /// those, and the pin the chip's current.
  Sampler(const Probe::Settings& settings, std::uint64_t step_hertz, std::uint64_t seed,
          std::size_t components, bool is_gated, std::optional<float> ideal_volts);

  /// Opens a span with 1, and closes it with -1, at a step that has not been fed yet.
  void gate(std::uint64_t step, int change);
  void print(std::uint64_t step, std::string_view text);

  /// Takes the next steps, without `serial`. Samples may wait for `deliver`.
  void feed(const Signals& steps, const SampleSink& sink);
  void deliver(const SampleSink& sink);

 private:
  struct Channel {
    Probe probe;
    Samples samples{};
    /// In place of `samples`, until `feed` returns: steps that the probe would only copy.
    std::span<const float> borrowed{};

    std::span<const float> waiting() const { return borrowed.empty() ? samples : borrowed; }
  };
  enum Place : std::uint8_t { kChip, kPin, kCore, kSerial, kComponents };

  std::size_t waiting() const { return channels_.front().waiting().size(); }
  void probe(const Signals& steps, bool may_borrow);
  void hand_over(const Signals& samples, const SampleSink& sink);

  std::uint64_t step_hertz_;
  std::uint64_t sample_hertz_;
  std::optional<float> ideal_volts_;
  /// Of those, as many as were ever delivered at once.
  Samples steady_volts_;
  std::vector<Channel> channels_;
  std::vector<std::uint32_t> pc_;
  std::optional<SerialLine> line_;
  Samples line_volts_;
  std::uint64_t steps_ = 0;
  std::uint64_t delivered_ = 0;

  /// By sample.
  std::map<std::uint64_t, int> edges_;
  int open_spans_;
};

}  // namespace tandem
