#pragma once

#include <cstddef>
#include <span>

#include "models/power/lanes.hpp"

namespace tandem {

/// Adds floats up, four among themselves and then those to a double, so that only every fourth
/// addition waits for another. The sums do not depend on how the values are cut into calls, and
/// never fall unless a value is negative.
class RunningSum {
 public:
  RunningSum() = default;
  explicit RunningSum(double start) : of_groups_(start) {}

  double total() const { return of_groups_ + of_rest_; }

  /// Gives the sum so far.
  float add(float value) {
    of_rest_ += value;
    const float sum = static_cast<float>(of_groups_) + of_rest_;
    if (++rest_ == kGroup) *this = RunningSum(total());
    return sum;
  }

  /// For each value, writes `map(sum so far, value)`. That must take lanes too.
  [[gnu::always_inline]] void add(std::span<const float> values, float* to, auto map) {
    using Group = Lanes<float, kGroup>;
    std::size_t at = 0;
    for (; rest_ != 0 && at < values.size(); ++at) to[at] = map(add(values[at]), values[at]);
    double of_groups = of_groups_;
    for (; at + kGroup <= values.size(); at += kGroup) {
      Group group;
      load_lanes(group, &values[at]);
      // In each lane, the same additions in the same order as one by one.
      const Group sums = __builtin_shufflevector(Group{}, group, 1, 2, 3, 4) +
                         __builtin_shufflevector(Group{}, group, 2, 3, 4, 5) +
                         __builtin_shufflevector(Group{}, group, 3, 4, 5, 6) + group;
      store_lanes(to + at, map(static_cast<float>(of_groups) + sums, group));
      of_groups += sums[kGroup - 1];
    }
    of_groups_ = of_groups;
    for (; at < values.size(); ++at) to[at] = map(add(values[at]), values[at]);
  }

 private:
  static constexpr std::size_t kGroup = 4;

  double of_groups_ = 0;
  /// The group that is under way.
  float of_rest_ = 0;
  std::size_t rest_ = 0;
};

}  // namespace tandem
