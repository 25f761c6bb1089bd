#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "models/cpu/engine/core.hpp"
#include "platform/config/json.hpp"
#include "platform/firmware/image.hpp"
#include "platform/simulation/energy_accounts.hpp"
#include "platform/simulation/sites.hpp"

namespace tandem {

/// Gives each of a core's cycles to a function, by following every call and return. What an
/// ordinary call and return need is inline, and counts in one Edge, which the report adds up.
class Profiler {
 public:
  /// The finished calls from one function to another.
  struct Edge {
    std::uint32_t caller = Site::kNone;
    std::uint32_t callee = Site::kNone;
    std::uint64_t calls = 0;
    /// With the callees'. In a recursion, only the outermost call counts.
    std::uint64_t cycles = 0;
    std::uint64_t own_cycles = 0;
    std::uint32_t stack_bytes = 0;
  };

  struct Call {
    CallFrame frame;
    std::uint64_t start = 0;
    std::uint64_t callees_cycles = 0;
    std::uint32_t function = 0;
    std::uint32_t edge = 0;
    std::uint32_t entry = 0;
    std::uint32_t lowest_stack = 0;
  };

  struct State {
    std::vector<Edge> edges;
    /// Of each function.
    std::vector<std::uint32_t> open_calls;
    /// The first stands for the start-up code, and never returns.
    std::vector<Call> calls;
    /// Each return address so far, and the function that it lies in. The sites have them too.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> callers;

    /// Adds the call to its edge.
    void count(const Call& call, std::uint64_t end);
    /// Ends the last call, which is not the first.
    void close(std::uint64_t cycle);
  };

  /// The core must be at its entry point. `meter` may be null.
  Profiler(Core& core, Sites& sites, const Image& image, Meter* meter);

  /// The instruction at `pc`, whose site begins this function, runs next.
  void enter(std::uint32_t pc, std::uint32_t function, bool is_clone);
  /// As in CoreObserver. `caller` is the site's.
  void reached(std::uint32_t pc, StackPosition now, std::uint32_t caller);
  /// It wants to know when the stack pointer falls below this.
  std::uint32_t stack_alarm() const { return state_.calls.back().lowest_stack; }

  const State& save() const { return state_; }
  void restore(const State& state);

  /// Adds a member to `all` for each function that has run, with `prefix` before its name. Calls
  /// that are still open count up to the present.
  void report(Json& all, const std::string& prefix) const;

 private:
  /// Deeper calls count as the own cycles of the last.
  static constexpr std::size_t kDeepestCalls = 1 << 16;
  static constexpr std::size_t kRoutes = 512;

  struct Function {
    std::string name;
    std::uint32_t address;
  };

  /// A call like one that has been made since the last restore, so its return is known already.
  struct alignas(32) Route {
    std::uint32_t entry = 0;
    std::uint32_t return_address = 0;
    std::uint32_t caller = Site::kNone;
    bool from_exception = false;
    std::uint32_t edge = 0;
    /// By the call itself.
    std::uint32_t pushed_bytes = 0;
  };

  static bool same(const CallFrame& a, const CallFrame& b) {
    return a.return_address == b.return_address && a.entry == b.entry;
  }
  Route& route_of(std::uint32_t entry, std::uint32_t return_address) {
    return routes_[(3 * entry + return_address) / 2 % kRoutes];
  }
  bool is_at_root() const { return &state_.calls.back() == &state_.calls.front(); }
  /// Whether the last call is over.
  bool has_ended(std::uint32_t pc, StackPosition now, std::uint32_t caller) const;

  /// `enter`, for a call that is not ordinary or has no route yet.
  void enter_carefully(std::uint32_t pc, std::uint32_t function, bool is_clone);
  std::uint32_t edge_of(std::uint32_t caller, std::uint32_t callee);
  /// The state's own, and the accounts'.
  void open(std::uint32_t function, const CallFrame& frame, const Route& route);
  void close();
  /// Each for the last call.
  void open_accounts() const;
  void close_accounts() const;

  std::array<Route, kRoutes> routes_;
  Core& core_;
  Sites& sites_;
  const Image& image_;
  std::vector<Function> functions_;
  /// By caller and callee.
  std::unordered_map<std::uint64_t, std::uint32_t> edge_places_;
  State state_;
  /// For each function: while it runs itself, and while a call of it is open.
  EnergyAccounts own_energy_;
  EnergyAccounts total_energy_;
};

[[gnu::always_inline]] inline void Profiler::State::count(const Call& call, std::uint64_t end) {
  const std::uint64_t cycles = end - call.start;
  Edge& edge = edges[call.edge];
  const bool is_outermost = --open_calls[call.function] == 0;
  ++edge.calls;
  edge.cycles += is_outermost ? cycles : 0;
  edge.own_cycles += cycles - call.callees_cycles;
  edge.stack_bytes = std::max(edge.stack_bytes, call.frame.entry.pointer - call.lowest_stack);
}

[[gnu::always_inline]] inline void Profiler::State::close(std::uint64_t cycle) {
  const Call& call = calls.back();
  Call& caller = calls.end()[-2];
  caller.callees_cycles += cycle - call.start;
  if (caller.frame.entry.stack == call.frame.entry.stack)
    caller.lowest_stack = std::min(caller.lowest_stack, call.lowest_stack);
  count(call, cycle);
  calls.pop_back();
}

[[gnu::always_inline]] inline void Profiler::open(std::uint32_t function, const CallFrame& frame,
                                                  const Route& route) {
  // In place, since the host stalls on copying what it has just written piece by piece.
  Call& call = state_.calls.emplace_back();
  call.frame.return_address = frame.return_address;
  call.frame.entry = frame.entry;
  call.frame.from_exception = frame.from_exception;
  call.start = core_.state().cycles;
  call.function = function;
  call.edge = route.edge;
  call.entry = route.entry;
  call.lowest_stack = frame.entry.pointer - route.pushed_bytes;
  ++state_.open_calls[function];
  if (own_energy_.is_metered()) [[unlikely]]
    open_accounts();
}

[[gnu::always_inline]] inline void Profiler::close() {
  if (own_energy_.is_metered()) [[unlikely]]
    close_accounts();
  state_.close(core_.state().cycles);
}

[[gnu::always_inline]] inline void Profiler::enter(std::uint32_t pc, std::uint32_t function,
                                                   bool is_clone) {
  const CallFrame frame = core_.call_frame();
  const Call& last = state_.calls.back();
  const Route& route = route_of(pc, frame.return_address);
  if (route.entry != pc || route.return_address != frame.return_address ||
      route.caller != last.function || route.from_exception != frame.from_exception ||
      (is_clone && last.function == function) || is_at_root() ||
      state_.calls.front().frame.entry.pointer == 0 || state_.calls.size() == kDeepestCalls)
      [[unlikely]]
    return enter_carefully(pc, function, is_clone);
  if (same(last.frame, frame)) [[unlikely]] {
    // A tail call is ordinary too, if it is the first in its frame.
    if (last.entry == pc) return;
    if (same(state_.calls.end()[-2].frame, frame)) return enter_carefully(pc, function, is_clone);
  }
  open(function, frame, route);
}

[[gnu::always_inline]] inline bool Profiler::has_ended(std::uint32_t pc, StackPosition now,
                                                       std::uint32_t caller) const {
  if (is_at_root()) return false;
  const Call& call = state_.calls.back();
  if (call.frame.has_returned(pc, now)) return true;
  // longjmp comes back from an earlier call, that of setjmp, and skips those since.
  const StackPosition entry = call.frame.entry;
  return caller != Site::kNone && now.stack == entry.stack &&
         (now.pointer > entry.pointer || (now.pointer == entry.pointer && call.function != caller));
}

[[gnu::always_inline]] inline void Profiler::reached(std::uint32_t pc, StackPosition now,
                                                     std::uint32_t caller) {
  while (has_ended(pc, now, caller)) close();
  Call& call = state_.calls.back();
  if (now.pointer < call.lowest_stack && now.stack == call.frame.entry.stack)
    call.lowest_stack = now.pointer;
}

}  // namespace tandem
