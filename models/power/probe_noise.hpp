#pragma once

#include <cstdint>
#include <span>

#include "models/power/samples.hpp"

namespace tandem {

/// Standard normal numbers, each a function of the seed, the stream and its index alone, on every
/// host. They reach to 7.5.
class ProbeNoise {
 public:
  ProbeNoise(std::uint64_t seed, std::uint64_t stream);

  /// One or more, from that index on. They are valid until the next call.
  std::span<const float> from(std::uint64_t index);
  float at(std::uint64_t index) { return from(index).front(); }

 private:
  std::uint64_t key_;
  /// They are made a block at a time, and this is the latest.
  std::uint64_t block_ = ~std::uint64_t{0};
  Samples numbers_;
};

}  // namespace tandem
