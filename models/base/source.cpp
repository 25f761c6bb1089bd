#include "models/base/source.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tandem {
namespace {

/// Two neighbours that switch against each other swing twice as far as if one stood still.
constexpr int kOpposed = 4;

Femtojoules whole(double joules) { return static_cast<Femtojoules>(std::lround(joules / kFemto)); }

}  // namespace

Source::Source(double joules, const SourceSettings& settings)
    : remembered_(settings.by_weight ? 0 : ~std::uint64_t{0}), each_(whole(joules)) {
  if (settings.weights.empty() && settings.coupling == 0) return;
  Shape shape{.bits = {}, .coupling = whole(joules * settings.coupling)};
  for (std::size_t bit = 0; bit < shape.bits.size(); ++bit)
    shape.bits.at(bit) =
        whole(bit < settings.weights.size() ? joules * settings.weights[bit] : joules);
  shape_ = std::make_shared<const Shape>(shape);
}

Femtojoules Source::shaped(std::uint64_t old, std::uint64_t value) const {
  const std::uint64_t switched = old ^ value;
  Femtojoules energy = 0;
  for (std::uint64_t left = switched; left != 0; left &= left - 1)
    energy += shape_->bits[std::countr_zero(left) % 32];

  // Bit n stands for the lines n and n + 1.
  constexpr std::uint64_t kPairs = 0x7FFF'FFFF'7FFF'FFFF;
  const std::uint64_t one = (switched ^ switched >> 1) & kPairs;
  const std::uint64_t opposed = switched & switched >> 1 & (value ^ value >> 1) & kPairs;
  return energy + shape_->coupling * (count_ones(one) + kOpposed * count_ones(opposed));
}

double Source::most_joules() const {
  return kFemto * (shape_ == nullptr
                       ? each_
                       : std::ranges::max(shape_->bits) + 1.0 * kOpposed * shape_->coupling);
}

}  // namespace tandem
