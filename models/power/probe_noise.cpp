#include "models/power/probe_noise.hpp"

#include <array>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

namespace tandem {
namespace {

constexpr unsigned kCellBits = 12;
constexpr std::size_t kCells = 1 << kCellBits;
/// In this many cells at each end, the quantile function bends too much for a straight line.
constexpr std::size_t kTailCells = 8;
using Quantiles = std::array<float, kCells>;

/// SplitMix64's output for that count.
std::uint64_t mix(std::uint64_t key, std::uint64_t index) {
  std::uint64_t bits = key + (index + 1) * 0x9e37'79b9'7f4a'7c15;
  bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
  return bits ^ bits >> 31;
}

float quantile(double probability) {
  using namespace boost::math::policies;
  return static_cast<float>(
      -std::numbers::sqrt2 *
      boost::math::erfc_inv(2 * probability, make_policy(promote_double<false>())));
}

const Quantiles& quantiles() {
  static const Quantiles table = [] {
    Quantiles all{};
    for (std::size_t cell = 1; cell < kCells; ++cell)
      all[cell] = quantile(static_cast<double>(cell) / kCells);
    return all;
  }();
  return table;
}

float normal(std::uint64_t bits, const Quantiles& table) {
  const std::size_t cell = bits >> (64 - kCellBits);
  if (cell < kTailCells || cell >= kCells - kTailCells) [[unlikely]]
    return quantile((static_cast<double>(bits >> 12) + 0.5) * 0x1p-52);
  const float within = static_cast<float>(bits & 0xff'ffff) * 0x1p-24F;
  return table[cell] + (table[cell + 1] - table[cell]) * within;
}

}  // namespace

ProbeNoise::ProbeNoise(std::uint64_t seed, std::uint64_t stream)
    : key_(mix(mix(seed, 0), stream)) {}

float ProbeNoise::at(std::uint64_t index) const { return normal(mix(key_, index), quantiles()); }

void ProbeNoise::add(std::uint64_t first, float rms, std::span<float> samples) const {
  const Quantiles& table = quantiles();
  for (float& sample : samples) sample += rms * normal(mix(key_, first++), table);
}

}  // namespace tandem
