#pragma once

#include <cstdint>

namespace tandem {

/// That output of SplitMix64 from `seed`: neighbouring numbers give unrelated ones.
constexpr std::uint64_t scrambled(std::uint64_t number, std::uint64_t seed = 0) {
  number = seed + number * 0x9E37'79B9'7F4A'7C15;
  number = (number ^ number >> 30) * 0xBF58'476D'1CE4'E5B9;
  number = (number ^ number >> 27) * 0x94D0'49BB'1331'11EB;
  return number ^ number >> 31;
}

/// A model that gives firmware random numbers, which must be fresh in each power trace.
class RandomStream {
 public:
  virtual ~RandomStream() = default;

  /// From here on its numbers are others for each `seed`, until it is restored.
  virtual void branch(std::uint64_t seed) = 0;
};

}  // namespace tandem
