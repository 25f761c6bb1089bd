#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "models/base/upset.hpp"
#include "models/crypto/pk/number.hpp"
#include "models/crypto/pk/registers.hpp"

namespace tandem::pk {

/// Numbers a register of a unit: first the operands, then the rest of what the host can reach,
/// and then those within the datapath. A lane's register follows the first lane's.
using Place = unsigned;
constexpr Place kModulusPlace = kMostOperands;
constexpr Place kExponentPlace = kModulusPlace + kLanes;
constexpr Place kReciprocalPlace = kExponentPlace + kLanes;
constexpr Place kDatapathPlace = kReciprocalPlace + kLanes;

constexpr unsigned kMostParts = 8;

/// Whether it changes its register in a cycle from `first` to `last`.
inline bool acts(const Upset& upset, std::uint64_t first, std::uint64_t last) {
  return upset.cycle <= last && (upset.kind != Upset::Kind::kFlip || upset.cycle >= first);
}

inline bool changes(const Upset& upset, bool bit) {
  return upset.kind == Upset::Kind::kFlip || bit != (upset.kind == Upset::Kind::kStuckAtOne);
}

/// What lasts from one command to the next.
struct Storage {
  using Words = std::array<std::uint64_t, kWidestStored / 64>;

  std::array<Words, kDatapathPlace> numbers{};
  std::uint32_t length = 0;
  std::uint32_t exponent_length = 0;
  std::uint64_t inverse = 0;
  /// ALARM, GREATER and EQUAL, as in STATUS.
  std::uint32_t flags = 0;
  /// The first cycle whose upsets it has yet to suffer.
  std::uint64_t unsettled = 0;
  /// An upset has struck one of its numbers.
  bool is_spoiled = false;

  Number number(Place place, unsigned bits) const;
  Number number(Place place) const { return number(place, length); }
  bool bit(Place place, unsigned index) const {
    return (numbers[place][index / 64] >> index % 64 & 1) != 0;
  }
  /// Drops what does not fit in `bits`, and clears the rest.
  void set(Place place, const Number& value, unsigned bits);

  /// Its part is one of these Places.
  void suffer(const Upset& upset);
  /// Suffers those of the upsets up to and in `cycle` that are its own.
  void settle(std::span<const Upset> upsets, std::uint64_t cycle);
};

}  // namespace tandem::pk
