#include "platform/simulation/profiler.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace tandem {
namespace {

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

std::uint64_t edge_key(std::uint32_t caller, std::uint32_t callee) {
  return std::uint64_t{caller} << 32 | callee;
}

}  // namespace

Profiler::Profiler(Core& core, Sites& sites, const Image& image, Meter* meter)
    : core_(core), sites_(sites), image_(image) {
  std::map<std::string, std::uint32_t> by_name;
  for (const Symbol& symbol : image.symbols().all()) {
    const bool is_function =
        symbol.kind == Symbol::Kind::kFunction || starts_assembly(symbol, image);
    // Of several names for one address, the first is taken.
    if (!is_function || is_part_of_its_caller(symbol.name) ||
        sites[symbol.address].function != Site::kNone)
      continue;
    const std::string name = symbol.name.substr(0, symbol.name.find('.', 1));
    const auto [known, is_new] = by_name.emplace(name, functions_.size());
    if (is_new) functions_.push_back({.name = name, .address = symbol.address});
    Site& site = sites.watch(symbol.address);
    site.function = known->second;
    site.is_clone = name != symbol.name;
  }

  std::uint32_t first = sites[core.pc()].function;
  if (first == Site::kNone) {
    first = static_cast<std::uint32_t>(functions_.size());
    functions_.push_back({.name = "(start-up)", .address = core.pc()});
  }
  own_energy_ = EnergyAccounts(meter, core.clock(), functions_.size());
  total_energy_ = EnergyAccounts(meter, core.clock(), functions_.size());
  own_energy_.open(first, 0);
  total_energy_.open(first, 0);
  state_.edges.push_back({.callee = first});
  state_.open_calls.resize(functions_.size());
  state_.open_calls[first] = 1;
  state_.calls.push_back({.frame = {}, .function = first, .entry = core.pc()});
}

void Profiler::open_accounts() const {
  const Call& call = state_.calls.back();
  own_energy_.close(state_.calls.end()[-2].function, call.start);
  own_energy_.open(call.function, call.start);
  if (state_.open_calls[call.function] == 1) total_energy_.open(call.function, call.start);
}

void Profiler::close_accounts() const {
  const std::uint32_t function = state_.calls.back().function;
  const std::uint64_t cycle = core_.state().cycles;
  own_energy_.close(function, cycle);
  own_energy_.open(state_.calls.end()[-2].function, cycle);
  if (state_.open_calls[function] == 1) total_energy_.close(function, cycle);
}

std::uint32_t Profiler::edge_of(std::uint32_t caller, std::uint32_t callee) {
  const auto [place, is_new] =
      edge_places_.try_emplace(edge_key(caller, callee), state_.edges.size());
  if (is_new) state_.edges.push_back({.caller = caller, .callee = callee});
  return place->second;
}

void Profiler::enter_carefully(std::uint32_t pc, std::uint32_t function, bool is_clone) {
  if (state_.calls.size() == kDeepestCalls) return;
  const Call& last = state_.calls.back();
  // One function, which the compiler has cut in two.
  if (last.function == function && last.entry != pc && is_clone) return;
  if (is_at_root() && last.entry == pc) return;
  const CallFrame frame = core_.call_frame();
  // A loop that begins with the function's first instruction.
  if (last.entry == pc && same(last.frame, frame)) return;

  // The start-up code had no stack when it began.
  if (Call& root = state_.calls.front(); root.frame.entry.pointer == 0) {
    root.frame.entry = frame.entry;
    root.lowest_stack = frame.entry.pointer;
  }
  if (sites_[frame.return_address].caller == Site::kNone) {
    Site& site = sites_.watch(frame.return_address);
    if (!frame.from_exception) {
      site.caller = last.function;
      state_.callers.emplace_back(frame.return_address, last.function);
    }
  }
  // Tail calls share a frame. Those that go round in a circle must not pile up.
  for (std::size_t depth = state_.calls.size() - 1;
       depth > 0 && same(state_.calls[depth].frame, frame); --depth) {
    if (state_.calls[depth].entry != pc) continue;
    while (state_.calls.size() > depth) close();
    break;
  }
  const std::uint32_t caller = state_.calls.back().function;
  Route& route = route_of(pc, frame.return_address);
  if (route.entry != pc || route.caller != caller) route.edge = edge_of(caller, function);
  route = {.entry = pc,
           .return_address = frame.return_address,
           .caller = caller,
           .from_exception = frame.from_exception,
           .edge = route.edge,
           .pushed_bytes = frame.entry.pointer - core_.stack().pointer};
  open(function, frame, route);
}

void Profiler::restore(const State& state) {
  for (const auto& [address, caller] : state_.callers) sites_.watch(address).caller = Site::kNone;
  state_ = state;
  for (const auto& [address, caller] : state_.callers) sites_.watch(address).caller = caller;
  routes_.fill({});
  edge_places_.clear();
  for (std::uint32_t index = 0; const Edge& edge : state_.edges)
    edge_places_[edge_key(edge.caller, edge.callee)] = index++;
}

void Profiler::report(Json& all, const std::string& prefix) const {
  State state = state_;
  const std::uint64_t now = core_.present_state().cycles;
  while (state.calls.size() > 1) state.close(now);
  state.count(state.calls.front(), now);
  std::ranges::sort(state.edges, {},
                    [](const Edge& edge) { return edge_key(edge.caller, edge.callee); });

  // From all its callers, for each function.
  std::vector<Edge> tallies(functions_.size());
  for (const Edge& edge : state.edges) {
    Edge& tally = tallies[edge.callee];
    tally.calls += edge.calls;
    tally.cycles += edge.cycles;
    tally.own_cycles += edge.own_cycles;
    tally.stack_bytes = std::max(tally.stack_bytes, edge.stack_bytes);
  }

  std::vector<std::size_t> order(functions_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](std::size_t index) { return std::pair(~tallies[index].own_cycles, index); });
  for (const std::size_t index : order) {
    const Edge& tally = tallies[index];
    if (tally.calls == 0) continue;
    const auto source = image_.debug_info().line_at(functions_[index].address);
    Json& entry = all.set(prefix + functions_[index].name, Json::object());
    entry.set("calls", Json::integer(tally.calls));
    entry.set("own_cycles", Json::integer(tally.own_cycles));
    entry.set("total_cycles", Json::integer(tally.cycles));
    own_energy_.report(entry, "energy_j", index, tally.own_cycles);
    total_energy_.report(entry, "total_energy_j", index, tally.cycles);
    entry.set("stack_bytes", Json::integer(tally.stack_bytes));
    entry.set("file", source ? Json::string(source->file) : Json{});
    entry.set("line", source ? Json::integer(source->line) : Json{});
    Json& callees = entry.set("callees", Json::object());
    for (const Edge& edge : std::ranges::equal_range(state.edges, index, {}, &Edge::caller)) {
      Json& callee = callees.set(prefix + functions_[edge.callee].name, Json::object());
      callee.set("calls", Json::integer(edge.calls));
      callee.set("total_cycles", Json::integer(edge.cycles));
    }
  }
}

}  // namespace tandem
