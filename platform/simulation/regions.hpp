#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/cpu/engine/core.hpp"
#include "platform/config/json.hpp"
#include "platform/firmware/image.hpp"
#include "platform/simulation/energy_accounts.hpp"

namespace tandem {

/// Times functions, and spans that the firmware marks, by watching the core. A call made while its
/// region is already open, as in a recursion, counts as part of the outer one.
class RegionMeter {
 public:
  struct Call {
    std::uint64_t start;
    CallFrame frame;
    std::uint32_t lowest_stack;
    /// For a marked span, until it gets there: the address after the mark.
    std::optional<std::uint32_t> true_start;
  };

  struct Tally {
    std::uint64_t count = 0;
    std::uint64_t cycles = 0;
    std::uint64_t min_cycles = 0;
    std::uint64_t max_cycles = 0;
    std::uint32_t stack_bytes = 0;
    /// By the supply, which `cycles` leaves out.
    double stalled_seconds = 0;
    std::optional<Call> open;

    void close(std::uint64_t cycle, const EnergyAccounts& energy);
  };

  /// Hears of each call as it ends: the region's place, and the first cycle and the one after its
  /// last.
  std::function<void(std::size_t, std::uint64_t, std::uint64_t)> on_close;

  /// `meter` may be null.
  RegionMeter(Core& core, Meter* meter) : core_(core), meter_(meter) {}

  /// Refuses a name that the image does not have.
  void add(const Image& image, const Json& name);

  /// As in CoreObserver.
  void reached(std::uint32_t pc);
  void executing(std::uint32_t pc);
  /// It wants to know when the stack pointer falls below this.
  std::uint32_t stack_alarm() const;

  const std::vector<Tally>& save() const { return tallies_; }
  void restore(const std::vector<Tally>& tallies) { tallies_ = tallies; }

  Ledger::Account account(std::size_t index) const { return regions_[index].energy.account(0); }
  /// A call that is still open counts up to the present.
  Json report(std::size_t index) const;

 private:
  struct Region {
    /// From each address that opens it to the one from which it counts.
    std::map<std::uint32_t, std::uint32_t> entries;
    /// Empty for a function, which ends where it returns.
    std::set<std::uint32_t> ends;
    EnergyAccounts energy;
  };

  static Region find(const Image& image, const Json& name);

  Core& core_;
  Meter* meter_;
  std::vector<Region> regions_;
  std::vector<Tally> tallies_;
};

}  // namespace tandem
