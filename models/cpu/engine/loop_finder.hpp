#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>

#include "models/cpu/engine/core_state.hpp"

namespace tandem {

/// Guesses, from the states in which an engine ends its slices, when a core is going round in
/// circles. Its guesses decide only how fast a run is, so no snapshot has them.
class LoopFinder {
 public:
  bool suspects(const CoreState& state) {
    if (rest_ != 0) {
      --rest_;
      polled_ = state.polling_cycles;
      return false;
    }
    if (std::exchange(polled_, state.polling_cycles) != state.polling_cycles) return true;
    if (known_.holds(state.location) || sample_.has_registers_of(state)) return true;
    // Brent's search for a cycle, as slices end at any instruction of a loop.
    if (++age_ >= patience_) {
      sample_ = state;
      age_ = 0;
      patience_ = std::min(2 * patience_, kMostPatience);
    }
    return false;
  }

  /// Where the next slice should end. Within a known loop it is short, and so is a rest.
  std::uint64_t horizon(const CoreState& state, std::uint64_t at_most) const {
    constexpr std::uint64_t kShortSlice = 256;
    if (known_.holds(state.location)) return std::min(at_most, state.cycles + kShortSlice);
    if (!interrupted_at_ || *interrupted_at_ > state.cycles) return at_most;
    return std::min(at_most, state.cycles + kShortSlice + (state.cycles - *interrupted_at_) / 2);
  }

  /// The core may have been waiting for this, and may wait there again. An engine would then run
  /// to the next interrupt in one slice, so they start short. If that finds nothing, it gets rare.
  void before_interrupt(const CoreState& state) {
    interrupted_at_.reset();
    if (!std::has_single_bit(++barren_interrupts_)) return;
    interrupted_at_ = state.cycles;
    if (!known_.holds(state.location)) known_ = {state.location, state.location};
  }

  /// The locations that a loop lies between.
  struct Extent {
    std::uint32_t first = ~0U;
    std::uint32_t last = 0;

    bool holds(std::uint32_t location) const { return first <= location && location <= last; }
    void add(std::uint32_t location) {
      *this = {std::min(first, location), std::max(last, location)};
    }
  };

  /// A guess has paid. The core is likely to come back to that loop, as after an interrupt. It
  /// makes none for `rest` slices.
  void succeed(Extent loop, unsigned rest) {
    known_ = loop;
    rest_ = rest;
    last_rest_ = 0;
    barren_interrupts_ = 0;
    patience_ = 1;
  }
  /// Each guess that has not makes it wait longer before the next.
  void fail() {
    rest_ = last_rest_ = std::min(2 * last_rest_ + 1, kLongestRest);
    if (rest_ > kMostPatience) known_ = {};
  }

 private:
  /// Both in slices.
  static constexpr unsigned kMostPatience = 32;
  static constexpr unsigned kLongestRest = 511;

  unsigned rest_ = 0;
  unsigned last_rest_ = 0;
  std::uint64_t polled_ = 0;
  Extent known_;
  std::uint64_t barren_interrupts_ = 0;
  std::optional<std::uint64_t> interrupted_at_;
  unsigned age_ = 0;
  unsigned patience_ = 1;
  CoreState sample_;
};

}  // namespace tandem
