#pragma once

#include <cstdint>
#include <systemc>

namespace tandem {

/// Converts between whole cycles and kernel time. It always converts the absolute count, so a
/// period that is no whole number of ticks never drifts. It creates no kernel events.
class Clock {
 public:
  explicit Clock(std::uint64_t hertz);

  std::uint64_t hertz() const { return hertz_; }

  double seconds(std::uint64_t cycles) const {
    return static_cast<double>(cycles) / static_cast<double>(hertz_);
  }

  /// The length of `cycles` cycles, rounded down to a tick.
  sc_core::sc_time duration(std::uint64_t cycles) const;
  /// The fewest cycles that last at least `span`. It undoes `duration` exactly.
  std::uint64_t cycles_covering(const sc_core::sc_time& span) const;

  /// The cycle in progress at `time` since cycle 0.
  std::uint64_t cycle_at(const sc_core::sc_time& time) const;
  /// The cycle in progress at `delay` from the kernel's present.
  std::uint64_t cycle(const sc_core::sc_time& delay = sc_core::SC_ZERO_TIME) const;
  /// From the kernel's present to the start of `cycle`; zero if that has passed.
  sc_core::sc_time until(std::uint64_t cycle) const;

  /// Time since cycle 0.
  sc_core::sc_time elapsed() const;
  /// Moves cycle 0 so that `elapsed` reads `time`: the kernel itself cannot be rewound.
  void set_elapsed(const sc_core::sc_time& time);

 private:
  std::uint64_t hertz_;
  std::uint64_t ticks_per_second_;
  std::uint64_t epoch_ = 0;  // Kernel ticks at cycle 0, modulo 2^64.
};

}  // namespace tandem
