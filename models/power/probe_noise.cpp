#include "models/power/probe_noise.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "models/base/random_stream.hpp"
#include "models/base/vectorised.hpp"
#include "models/power/lanes.hpp"

// Box and Muller's transform, which needs neither a table nor a branch. It uses only operations
// that IEEE 754 defines to the last bit. Each stage has a loop of its own, as the host overlaps
// short rounds better than long ones.

namespace tandem {
namespace {

/// A round makes this many pairs, and a block has several, as seeding takes time.
constexpr std::size_t kPairs = 256;
constexpr std::size_t kBlock = 8 * kPairs;
/// A pair takes two words. The first has a sign and the radius. These bits of the second refine the
/// radius, and the others are the angle.
constexpr std::uint32_t kFineMask = 0x1ff;
constexpr std::uint32_t kSign = 1U << 31;

std::uint64_t mix(std::uint64_t key, std::uint64_t index) { return scrambled(index + 1, key); }

/// Four of Doty-Humphrey's SFC64 side by side, each from a random state. They need no counter,
/// which guards only against a short cycle: one within a block has a chance of 2^-185.
struct Generators {
  using Words = Lanes<std::uint64_t>;

  [[gnu::always_inline]] Generators(std::uint64_t key, std::uint64_t at)
      : a{mix(key, at), mix(key, at + 1), mix(key, at + 2), mix(key, at + 3)},
        b{mix(key, at + 4), mix(key, at + 5), mix(key, at + 6), mix(key, at + 7)},
        c{mix(key, at + 8), mix(key, at + 9), mix(key, at + 10), mix(key, at + 11)} {}

  [[gnu::always_inline]] void write_eight(std::uint32_t* words) {
    const Words next = a + b;
    a = b ^ b >> 11;
    b = c + (c << 3);
    c = (c << 24 | c >> 40) + next;
    store_lanes(words, next);
  }

  Words a, b, c;
};

/// What a round's stages hand on.
struct alignas(64) Round {
  /// For u, one of 2^40 even steps between 0 and 1: ln u = exponent ln 2 - 2 artanh ratio.
  [[gnu::always_inline]] void split_uniform() {
    constexpr float kOne = 0x1p31F;
    constexpr auto kRoot = std::bit_cast<std::int32_t>(kOne / std::numbers::sqrt2_v<float>);
    // Its last bit is worth one of the fine steps.
    constexpr float kCarrier = 0x1p23F / (kFineMask + 1);
    for (std::size_t at = 0; at < kPairs; ++at) {
      const auto whole = static_cast<float>(static_cast<std::int32_t>(first[at] & ~kSign));
      const auto fine =
          std::bit_cast<float>((second[at] & kFineMask) | std::bit_cast<std::uint32_t>(kCarrier));
      const auto bits =
          std::bit_cast<std::int32_t>(whole + (fine - (kCarrier - 0.5F / (kFineMask + 1))));
      const std::int32_t exponent = (bits - kRoot) & -(1 << 23);
      // Within a factor of sqrt 2 from kOne.
      const auto rest = std::bit_cast<float>(bits - exponent);
      exponents[at] = static_cast<float>(exponent);
      ratios[at] = (kOne - rest) / (kOne + rest);
    }
  }

  /// The radius is sqrt(-2 ln u), and half the angle is t pi / 4, with t from -1 to 1. The
  /// polynomials are right to 1.2e-7 and 1.6e-6 of their values.
  [[gnu::always_inline]] void find_polar() {
    for (std::size_t at = 0; at < kPairs; ++at) {
      const float s = ratios[at];
      const float s2 = s * s;
      diameters[at] =
          std::sqrt(s * (8 * 2.00000024F + s2 * (8 * 0.66652229F + s2 * (8 * 0.41296188F))) -
                    exponents[at] * (8 * 0x1p-23F * std::numbers::ln2_v<float>));
      const float t =
          static_cast<float>(static_cast<std::int32_t>(second[at] | kFineMask)) * 0x1p-31F;
      const float t2 = t * t;
      sines[at] = t * (0.78539704F + t2 * (-0.08072521F + t2 * 0.0024360754F));
    }
  }

  /// Doubles the angle, and lets the sign choose the half of the circle.
  [[gnu::always_inline]] void write(float* __restrict numbers) const {
    for (std::size_t at = 0; at < kPairs; ++at) {
      const float square = sines[at] * sines[at];
      const auto diameter =
          std::bit_cast<float>(std::bit_cast<std::uint32_t>(diameters[at]) | (first[at] & kSign));
      numbers[at] = diameter * (0.5F - square);
      numbers[kPairs + at] = diameter * sines[at] * std::sqrt(1 - square);
    }
  }

  std::array<std::uint32_t, kPairs> first, second;
  /// The exponents are times 2^23, and the sines of half the angle.
  std::array<float, kPairs> exponents, ratios, diameters, sines;
};

VECTORISED void make_block(std::uint64_t key, float* __restrict numbers) {
  Generators one(key, 0);
  Generators other(key, 12);
  Round round;
  for (std::size_t done = 0; done < kBlock; done += 2 * kPairs) {
#pragma GCC unroll 2
    for (std::size_t at = 0; at < kPairs; at += 8) {
      one.write_eight(&round.first[at]);
      other.write_eight(&round.second[at]);
    }
    round.split_uniform();
    round.find_polar();
    round.write(numbers + done);
  }
}

}  // namespace

ProbeNoise::ProbeNoise(std::uint64_t seed, std::uint64_t stream)
    : key_(mix(mix(seed, 0), stream)) {}

std::span<const float> ProbeNoise::from(std::uint64_t index) {
  if (index / kBlock != block_) {
    block_ = index / kBlock;
    numbers_.resize(kBlock);
    make_block(mix(key_, block_), numbers_.data());
  }
  return std::span(numbers_).subspan(index % kBlock);
}

}  // namespace tandem
