#include "models/base/clock.hpp"

#include "models/base/error.hpp"

namespace tandem {

using sc_core::sc_time;
using Wide = __uint128_t;

Clock::Clock(std::uint64_t hertz)
    : hertz_(hertz), ticks_per_second_(sc_time(1, sc_core::SC_SEC).value()) {
  if (hertz == 0 || hertz > ticks_per_second_) {
    throw Error("a clock needs a frequency above 0 and a period of at least the time resolution");
  }
}

sc_time Clock::duration(std::uint64_t cycles) const {
  return sc_time::from_value(static_cast<std::uint64_t>(Wide{cycles} * ticks_per_second_ / hertz_));
}

std::uint64_t Clock::cycles_covering(const sc_time& span) const {
  return static_cast<std::uint64_t>((Wide{span.value()} * hertz_ + ticks_per_second_ - 1) /
                                    ticks_per_second_);
}

std::uint64_t Clock::cycle_at(const sc_time& time) const {
  return cycles_covering(time + sc_time::from_value(1)) - 1;
}

std::uint64_t Clock::cycle(const sc_time& delay) const { return cycle_at(elapsed() + delay); }

sc_time Clock::until(std::uint64_t cycle) const {
  const sc_time then = duration(cycle);
  const sc_time now = elapsed();
  return then > now ? then - now : sc_core::SC_ZERO_TIME;
}

sc_time Clock::elapsed() const {
  return sc_time::from_value(sc_core::sc_time_stamp().value() - epoch_);
}

void Clock::set_elapsed(const sc_time& time) {
  epoch_ = sc_core::sc_time_stamp().value() - time.value();
}

}  // namespace tandem
