#pragma once

#include <cstdint>
#include <span>

namespace tandem {

/// Standard normal numbers, each a function of the seed, the stream and its index alone.
class ProbeNoise {
 public:
  ProbeNoise(std::uint64_t seed, std::uint64_t stream);

  float at(std::uint64_t index) const;
  /// Adds `rms` times the numbers from index `first` on.
  void add(std::uint64_t first, float rms, std::span<float> samples) const;

 private:
  std::uint64_t key_;
};

}  // namespace tandem
