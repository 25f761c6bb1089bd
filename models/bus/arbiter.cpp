#include "models/bus/arbiter.hpp"

#include <algorithm>

namespace tandem {

using sc_core::sc_time;

std::uint64_t Arbiter::acquire(std::size_t who, const sc_time& delay) {
  std::uint64_t cycle = clock_.cycle(delay);
  // A core may fetch a word twice, or in two halves, where the hardware makes one access.
  const bool holds_it_still = state_.holder == who && cycle < state_.free_from;
  if (!holds_it_still) {
    cycle = clock_.next_edge(delay);
    contenders_[who].asks_from = cycle;
    for (;; ++cycle) {
      cycle = std::max(cycle, state_.free_from);
      sc_core::wait(clock_.until(cycle) + tick_);
      if (winner(cycle) == who) break;
    }
    contenders_[who].asks_from.reset();
  }
  // A target may wait, and only then is its time known.
  release(who, cycle + 1, /*lock=*/true);
  return cycle;
}

void Arbiter::release(std::size_t who, std::uint64_t cycle, bool lock) {
  state_ = {.holder = who, .free_from = std::max(state_.free_from, cycle), .locked = lock};
}

std::optional<std::size_t> Arbiter::winner(std::uint64_t cycle) const {
  if (cycle < state_.free_from) return std::nullopt;
  if (state_.locked) return state_.holder;
  const bool rotates = policy_ == Policy::kRoundRobin;
  const std::size_t first = rotates && state_.holder ? *state_.holder + 1 : 0;
  std::optional<std::size_t> best;
  for (std::size_t turn = 0; turn < contenders_.size(); ++turn) {
    std::size_t index = first + turn;
    if (index >= contenders_.size()) index -= contenders_.size();
    const Contender& contender = contenders_[index];
    if (!contender.asks_from || *contender.asks_from > cycle) continue;
    if (!best || (!rotates && contender.priority > contenders_[*best].priority)) best = index;
  }
  return best;
}

void Arbiter::restore(const State& state) {
  state_ = state;
  for (Contender& contender : contenders_) contender.asks_from.reset();
}

}  // namespace tandem
