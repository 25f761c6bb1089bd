#include "platform/simulation/profiler.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace tandem {
namespace {

/// Deeper calls count as the own cycles of the last.
constexpr std::size_t kDeepestCalls = 1 << 16;

/// GCC's helpers for prologues and switches do not return as functions do.
bool is_part_of_its_caller(std::string_view name) {
  static constexpr std::array<std::string_view, 3> kPrefixes{"__riscv_save_", "__riscv_restore_",
                                                             "__gnu_thumb1_case_"};
  return std::ranges::any_of(kPrefixes, [name](auto prefix) { return name.starts_with(prefix); });
}

/// Assembly often leaves its functions without a type.
bool starts_assembly(const Symbol& symbol, const Image& image) {
  if (symbol.kind != Symbol::Kind::kLabel || !symbol.global) return false;
  const Symbol* holder = image.symbols().function_at(symbol.address);
  return holder == nullptr || holder->size == 0;
}

bool same(const CallFrame& a, const CallFrame& b) {
  return a.return_address == b.return_address && a.entry.pointer == b.entry.pointer &&
         a.entry.stack == b.entry.stack;
}

}  // namespace

Profiler::Profiler(Core& core, const Image& image, Meter* meter) : core_(core), image_(image) {
  std::map<std::string, std::size_t> by_name;
  for (const Symbol& symbol : image.symbols().all()) {
    const bool is_function =
        symbol.kind == Symbol::Kind::kFunction || starts_assembly(symbol, image);
    // Of several names for one address, the first is taken.
    if (!is_function || is_part_of_its_caller(symbol.name) || entries_.contains(symbol.address))
      continue;
    const std::string name = symbol.name.substr(0, symbol.name.find('.', 1));
    const auto [known, is_new] = by_name.emplace(name, functions_.size());
    if (is_new) functions_.push_back({.name = name, .address = symbol.address});
    entries_[symbol.address] = {.function = known->second, .is_clone = name != symbol.name};
    core.watch(symbol.address);
  }

  const auto first = entries_.find(core.pc());
  if (first == entries_.end()) functions_.push_back({.name = "(start-up)", .address = core.pc()});
  state_.tallies.resize(functions_.size());
  own_energy_ = EnergyAccounts(meter, core.clock(), functions_.size());
  total_energy_ = EnergyAccounts(meter, core.clock(), functions_.size());
  open({.function = first == entries_.end() ? functions_.size() - 1 : first->second.function,
        .entry = core.pc(),
        .start = 0,
        .frame = {},
        .lowest_stack = 0});
}

void Profiler::State::count_to(std::uint64_t cycle) {
  tallies[calls.back().function].own_cycles += cycle - counted_to;
  counted_to = cycle;
}

void Profiler::State::open(const Call& call) {
  if (!calls.empty()) ++tallies[calls.back().function].callees[call.function].count;
  ++tallies[call.function].calls.count;
  ++tallies[call.function].open_calls;
  calls.push_back(call);
}

void Profiler::State::close() {
  const Call call = calls.back();
  calls.pop_back();
  Tally& tally = tallies[call.function];
  tally.stack_bytes = std::max(tally.stack_bytes, call.frame.entry.pointer - call.lowest_stack);
  const std::uint64_t cycles = --tally.open_calls == 0 ? counted_to - call.start : 0;
  tally.calls.cycles += cycles;
  if (calls.empty()) return;
  Call& caller = calls.back();
  tallies[caller.function].callees[call.function].cycles += cycles;
  if (caller.frame.entry.stack == call.frame.entry.stack)
    caller.lowest_stack = std::min(caller.lowest_stack, call.lowest_stack);
}

void Profiler::open(const Call& call) {
  if (!state_.calls.empty()) own_energy_.close(state_.calls.back().function, call.start);
  own_energy_.open(call.function, call.start);
  if (state_.tallies[call.function].open_calls == 0) total_energy_.open(call.function, call.start);
  state_.open(call);
}

void Profiler::close() {
  const std::size_t function = state_.calls.back().function;
  state_.close();
  own_energy_.close(function, state_.counted_to);
  own_energy_.open(state_.calls.back().function, state_.counted_to);
  if (state_.tallies[function].open_calls == 0) total_energy_.close(function, state_.counted_to);
}

void Profiler::executing(std::uint32_t pc) {
  const auto found = entries_.find(pc);
  if (found == entries_.end() || state_.calls.size() == kDeepestCalls) return;
  const auto [function, is_clone] = found->second;
  const Call& last = state_.calls.back();
  // One function, which the compiler has cut in two.
  if (last.function == function && last.entry != pc && is_clone) return;
  if (state_.calls.size() == 1 && last.entry == pc) return;
  const CallFrame frame = core_.call_frame();
  // A loop that begins with the function's first instruction.
  if (last.entry == pc && same(last.frame, frame)) return;

  state_.count_to(core_.state().cycles);
  // The start-up code had no stack when it began.
  if (Call& root = state_.calls.front(); root.frame.entry.pointer == 0) {
    root.frame.entry = frame.entry;
    root.lowest_stack = frame.entry.pointer;
  }
  if (!frame.from_exception) state_.callers.emplace(frame.return_address, last.function);
  // Tail calls share a frame. Those that go round in a circle must not pile up.
  for (std::size_t depth = state_.calls.size() - 1;
       depth > 0 && same(state_.calls[depth].frame, frame); --depth) {
    if (state_.calls[depth].entry != pc) continue;
    while (state_.calls.size() > depth) close();
    break;
  }
  open({.function = function,
        .entry = pc,
        .start = state_.counted_to,
        .frame = frame,
        .lowest_stack = core_.stack().pointer});
  core_.watch(frame.return_address);
}

void Profiler::reached(std::uint32_t pc) {
  const StackPosition now = core_.stack();
  const auto caller = state_.callers.find(pc);
  const auto has_ended = [&](const Call& call) {
    if (call.frame.has_returned(pc, now)) return true;
    // longjmp comes back from an earlier call, that of setjmp, and skips those since.
    const StackPosition entry = call.frame.entry;
    return caller != state_.callers.end() && now.stack == entry.stack &&
           (now.pointer > entry.pointer ||
            (now.pointer == entry.pointer && call.function != caller->second));
  };
  while (state_.calls.size() > 1 && has_ended(state_.calls.back())) {
    state_.count_to(core_.state().cycles);
    close();
  }
  Call& call = state_.calls.back();
  if (now.stack == call.frame.entry.stack)
    call.lowest_stack = std::min(call.lowest_stack, now.pointer);
}

void Profiler::report(Json& all, const std::string& prefix) const {
  State state = state_;
  state.count_to(core_.present_state().cycles);
  while (!state.calls.empty()) state.close();

  std::vector<std::size_t> order(functions_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::pair(~state.tallies[index].own_cycles, index);
  });
  for (const std::size_t index : order) {
    const Tally& tally = state.tallies[index];
    if (tally.calls.count == 0) continue;
    const auto source = image_.debug_info().line_at(functions_[index].address);
    Json& entry = all.set(prefix + functions_[index].name, Json::object());
    entry.set("calls", Json::integer(tally.calls.count));
    entry.set("own_cycles", Json::integer(tally.own_cycles));
    entry.set("total_cycles", Json::integer(tally.calls.cycles));
    own_energy_.report(entry, "energy_j", index, tally.own_cycles);
    total_energy_.report(entry, "total_energy_j", index, tally.calls.cycles);
    entry.set("stack_bytes", Json::integer(tally.stack_bytes));
    entry.set("file", source ? Json::string(source->file) : Json{});
    entry.set("line", source ? Json::integer(source->line) : Json{});
    Json& callees = entry.set("callees", Json::object());
    for (const auto& [callee, calls] : tally.callees) {
      Json& edge = callees.set(prefix + functions_[callee].name, Json::object());
      edge.set("calls", Json::integer(calls.count));
      edge.set("total_cycles", Json::integer(calls.cycles));
    }
  }
}

}  // namespace tandem
