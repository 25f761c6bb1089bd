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
  sc_core::sc_time duration(std::uint64_t cycles) const {
    return sc_core::sc_time::from_value(ticks_of(cycles));
  }
  /// The fewest cycles that last at least `span`. It undoes `duration` exactly.
  std::uint64_t cycles_covering(const sc_core::sc_time& span) const {
    return cycles_over(span.value());
  }
  /// The first cycle that begins `delay` from the kernel's present, or later.
  std::uint64_t next_edge(const sc_core::sc_time& delay = sc_core::SC_ZERO_TIME) const {
    return cycles_over(elapsed_ticks() + delay.value());
  }

  /// The cycle in progress at `time` since cycle 0.
  std::uint64_t cycle_at(const sc_core::sc_time& time) const {
    return cycles_over(time.value() + 1) - 1;
  }
  /// The cycle in progress at `delay` from the kernel's present.
  std::uint64_t cycle(const sc_core::sc_time& delay = sc_core::SC_ZERO_TIME) const {
    return cycles_over(elapsed_ticks() + delay.value() + 1) - 1;
  }
  /// From the kernel's present to the start of `cycle`; zero if that has passed.
  sc_core::sc_time until(std::uint64_t cycle) const {
    const std::uint64_t then = ticks_of(cycle);
    const std::uint64_t now = elapsed_ticks();
    return then > now ? sc_core::sc_time::from_value(then - now) : sc_core::SC_ZERO_TIME;
  }

  /// Time since cycle 0.
  sc_core::sc_time elapsed() const { return sc_core::sc_time::from_value(elapsed_ticks()); }
  /// Moves cycle 0 so that `elapsed` reads `time`: the kernel itself cannot be rewound.
  void set_elapsed(const sc_core::sc_time& time);

 private:
  using Wide = __uint128_t;

  /// The product rarely needs more than 64 bits, and only then a call to the slow division.
  static std::uint64_t quotient(Wide dividend, std::uint64_t divisor) {
    if (dividend >> 64 != 0) [[unlikely]]
      return static_cast<std::uint64_t>(dividend / divisor);
    return static_cast<std::uint64_t>(dividend) / divisor;
  }
  std::uint64_t ticks_of(std::uint64_t cycles) const {
    return cycles_ == 1 ? cycles * ticks_ : quotient(Wide{cycles} * ticks_, cycles_);
  }
  std::uint64_t cycles_over(std::uint64_t ticks) const {
    return quotient(Wide{ticks} * cycles_ + (ticks_ - 1), ticks_);
  }
  static std::uint64_t kernel_ticks() {
    return sc_core::sc_get_curr_simcontext()->time_stamp().value();
  }
  std::uint64_t elapsed_ticks() const { return kernel_ticks() - epoch_; }

  std::uint64_t hertz_;
  /// The period in lowest terms: so many ticks for so many cycles.
  std::uint64_t ticks_;
  std::uint64_t cycles_;
  std::uint64_t epoch_ = 0;  // Kernel ticks at cycle 0, modulo 2^64.
};

}  // namespace tandem
