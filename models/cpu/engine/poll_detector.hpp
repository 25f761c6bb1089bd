#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "models/cpu/engine/core_state.hpp"
#include "models/cpu/engine/store_log.hpp"

namespace tandem {

/// Finds polling: turns of a loop that loads over the bus, and after which the core's registers and
/// its memory are as they were.
class PollDetector {
 public:
  /// The core is about to load over the bus. If that ends turns of polling, this counts them in
  /// `state` and returns the cycle at which they began.
  std::optional<std::uint64_t> before_load(CoreState& state);

  /// Once the registers have come round, it has to be told of every store to memory.
  bool wants_stores() const { return wants_stores_; }
  void before_store(std::uint32_t address, std::span<const std::uint8_t> old, std::uint32_t value);
  /// The core has changed something outside itself.
  void forget();

  /// Whether it is what it was a `turn` ago, so that it will count the next turn like that one.
  bool repeats(const PollDetector& earlier, const Progress& turn) const;
  /// Moves on as if it had seen more such `turns`. Returns the cycle from which they are polling,
  /// if they are.
  std::optional<std::uint64_t> skip(const PollDetector& earlier, const Progress& turns);

 private:
  void mark(const CoreState& state);

  /// The core at one load, with which the following ones are compared.
  std::optional<CoreState> anchor_;
  unsigned loads_ = 0;
  /// After this many, the anchor moves on. It doubles, so that a loop of several loads is found
  /// too.
  unsigned patience_ = 1;
  bool wants_stores_ = false;
  unsigned stores_ = 0;
  StoreLog written_;
};

}  // namespace tandem
