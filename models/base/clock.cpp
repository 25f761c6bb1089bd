#include "models/base/clock.hpp"

#include <numeric>

#include "models/base/error.hpp"

namespace tandem {

using sc_core::sc_time;

Clock::Clock(std::uint64_t hertz) : hertz_(hertz) {
  const std::uint64_t ticks_per_second = sc_time(1, sc_core::SC_SEC).value();
  if (hertz == 0 || hertz > ticks_per_second) {
    throw Error("a clock needs a frequency above 0 and a period of at least the time resolution");
  }
  const std::uint64_t common = std::gcd(hertz, ticks_per_second);
  ticks_ = ticks_per_second / common;
  cycles_ = hertz / common;
}

void Clock::set_elapsed(const sc_time& time) { epoch_ = kernel_ticks() - time.value(); }

}  // namespace tandem
