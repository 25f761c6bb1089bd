#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <systemc>
#include <vector>

#include "models/base/clock.hpp"

namespace tandem {

/// Gives a bus to one contender at a time, from a clock edge and for whole cycles.
///
/// It decides one tick after the edge. By then every request of that cycle is in, in whatever order
/// the kernel has run the initiators.
class Arbiter {
 public:
  enum class Policy : std::uint8_t { kRoundRobin, kFixedPriority };

  struct State {
    std::optional<std::size_t> holder;  ///< Or the last one.
    std::uint64_t free_from = 0;
    /// Until the holder's next access has ended.
    bool locked = false;
  };

  Arbiter(const Clock& clock, Policy policy) : clock_(clock), policy_(policy) {}

  /// Contenders are numbered in the order in which they are added.
  void add(unsigned priority) { contenders_.push_back({.priority = priority, .asks_from = {}}); }

  /// Waits until `who`, which asks `delay` from now, has the bus. Returns the cycle from which it
  /// has.
  std::uint64_t acquire(std::size_t who, const sc_core::sc_time& delay);
  /// `who` needs the bus up to `cycle`, or if it locks, beyond.
  void release(std::size_t who, std::uint64_t cycle, bool lock);

  const State& save() const { return state_; }
  /// Requests are no part of the state: a restored initiator asks again.
  void restore(const State& state);

 private:
  struct Contender {
    unsigned priority;
    std::optional<std::uint64_t> asks_from;
  };

  std::optional<std::size_t> winner(std::uint64_t cycle) const;

  const Clock& clock_;
  sc_core::sc_time tick_ = sc_core::sc_get_time_resolution();
  Policy policy_;
  std::vector<Contender> contenders_;
  State state_;
};

}  // namespace tandem
