#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace tandem {

/// Tells whether a few stores have left memory as it was.
class StoreLog {
 public:
  void before_store(std::uint32_t address, std::span<const std::uint8_t> old, std::uint32_t value) {
    for (const std::uint8_t byte : old) {
      auto known = std::ranges::find(bytes_, address, &Byte::address);
      if (known == bytes_.end())
        known = bytes_.insert(known, {.address = address, .old = byte, .latest = byte});
      known->latest = static_cast<std::uint8_t>(value);
      ++address;
      value >>= 8;
    }
  }
  bool changes_nothing() const {
    return std::ranges::all_of(bytes_, [](const Byte& byte) { return byte.old == byte.latest; });
  }
  void clear() { bytes_.clear(); }

  bool operator==(const StoreLog&) const = default;

 private:
  struct Byte {
    std::uint32_t address;
    std::uint8_t old;
    std::uint8_t latest;

    bool operator==(const Byte&) const = default;
  };

  std::vector<Byte> bytes_;
};

}  // namespace tandem
