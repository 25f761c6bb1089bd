#include "models/crypto/pk/storage.hpp"

#include <algorithm>

namespace tandem::pk {

Number Storage::number(Place place, unsigned bits) const {
  Number whole = from_limbs(std::span(numbers[place]).first(digits_in(bits, 64)));
  return bit_length(whole) > bits ? low_bits(whole, bits) : whole;
}

void Storage::set(Place place, const Number& value, unsigned bits) {
  numbers[place] = {};
  const Number kept = low_bits(value, bits);
  std::ranges::copy(limbs_of(kept), numbers[place].begin());
}

void Storage::suffer(const Upset& upset) {
  is_spoiled = true;
  for (const unsigned index : upset.bits) {
    if (changes(upset, bit(static_cast<Place>(upset.part), index)))
      numbers[upset.part][index / 64] ^= std::uint64_t{1} << index % 64;
  }
}

void Storage::settle(std::span<const Upset> upsets, std::uint64_t cycle) {
  for (const Upset& upset : upsets) {
    if (upset.part < kDatapathPlace && acts(upset, unsettled, cycle)) suffer(upset);
  }
  unsettled = std::max(unsettled, cycle + 1);
}

}  // namespace tandem::pk
