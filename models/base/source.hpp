#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "models/base/count_ones.hpp"
#include "models/base/power_type.hpp"

namespace tandem {

/// Activity is counted in these, so that sums are exact and their order cannot matter.
using Femtojoules = std::int32_t;
constexpr double kFemto = 1e-15;

/// Turns the values of lines, or of a register, into energy. It takes up to 64 bits at a time, as
/// two groups of 32 lines; a wider register gives it each of its words.
class Source {
 public:
  /// One that takes no energy.
  Source() = default;
  Source(double joules, const SourceSettings& settings);

  /// A register that held `old` takes `value`. With kPlain, the source must be `plain`.
  template <bool kPlain = false>
  Femtojoules overwrite(std::uint64_t old, std::uint64_t value) const {
    return change<kPlain>(kPlain ? old : old & remembered_, value);
  }
  /// The same for lines, which remember their last value themselves.
  template <bool kPlain = false>
  Femtojoules drive(std::uint64_t value) {
    const Femtojoules energy = change<kPlain>(last_, value);
    last_ = kPlain ? value : value & remembered_;
    return energy;
  }

  /// It leaks its distance, all its bits weigh the same, and none is coupled.
  bool plain() const { return shape_ == nullptr && remembered_ != 0; }
  /// The most that one bit can take.
  double most_joules() const;

  std::uint64_t last() const { return last_; }
  void set_last(std::uint64_t value) { last_ = value; }

 private:
  struct Shape {
    std::array<Femtojoules, 32> bits;
    Femtojoules coupling;
  };

  template <bool kPlain>
  Femtojoules change(std::uint64_t old, std::uint64_t value) const {
    return kPlain || shape_ == nullptr ? each_ * count_ones(old ^ value) : shaped(old, value);
  }
  Femtojoules shaped(std::uint64_t old, std::uint64_t value) const;

  std::uint64_t last_ = 0;
  /// No bits, if it leaks its weight.
  std::uint64_t remembered_ = ~std::uint64_t{0};
  Femtojoules each_ = 0;
  std::shared_ptr<const Shape> shape_;
};

}  // namespace tandem
