#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "models/cpu/engine/core.hpp"
#include "platform/config/json.hpp"
#include "platform/firmware/image.hpp"
#include "platform/simulation/energy_accounts.hpp"

namespace tandem {

/// Gives each of a core's cycles to a function, by following every call and return.
class Profiler {
 public:
  struct Calls {
    std::uint64_t count = 0;
    /// With the callees'. In a recursion, only the outermost call counts.
    std::uint64_t cycles = 0;
  };

  struct Tally {
    Calls calls;
    std::uint64_t own_cycles = 0;
    std::uint32_t stack_bytes = 0;
    std::uint32_t open_calls = 0;
    std::map<std::size_t, Calls> callees;
  };

  struct Call {
    std::size_t function;
    std::uint32_t entry;
    std::uint64_t start;
    CallFrame frame;
    std::uint32_t lowest_stack;
  };

  struct State {
    std::vector<Tally> tallies;
    /// The first stands for the start-up code, and never returns.
    std::vector<Call> calls;
    /// The function that each return address so far lies in.
    std::unordered_map<std::uint32_t, std::size_t> callers;
    std::uint64_t counted_to = 0;

    void count_to(std::uint64_t cycle);
    void open(const Call& call);
    void close();
  };

  /// The core must be at its entry point. `meter` may be null.
  Profiler(Core& core, const Image& image, Meter* meter);

  /// As in CoreObserver.
  void reached(std::uint32_t pc);
  void executing(std::uint32_t pc);
  /// It wants to know when the stack pointer falls below this.
  std::uint32_t stack_alarm() const { return state_.calls.back().lowest_stack; }

  const State& save() const { return state_; }
  void restore(const State& state) { state_ = state; }

  /// Adds a member to `all` for each function that has run, with `prefix` before its name. Calls
  /// that are still open count up to the present.
  void report(Json& all, const std::string& prefix) const;

 private:
  struct Function {
    std::string name;
    std::uint32_t address;
  };
  struct Entry {
    std::size_t function;
    bool is_clone;
  };

  /// The state's own two, and the accounts'.
  void open(const Call& call);
  void close();

  Core& core_;
  const Image& image_;
  std::vector<Function> functions_;
  std::unordered_map<std::uint32_t, Entry> entries_;
  State state_;
  /// For each function: while it runs itself, and while a call of it is open.
  EnergyAccounts own_energy_;
  EnergyAccounts total_energy_;
};

}  // namespace tandem
