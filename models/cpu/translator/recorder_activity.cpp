// What switches, in the same cycles as TracingMachine reports it. The sources are all plain.
#include <utility>

#include "models/cpu/engine/core_activity.hpp"
#include "models/cpu/translator/mirror.hpp"
#include "models/cpu/translator/recorder.hpp"

namespace tandem::translator {
namespace {

using enum Op;

std::uint32_t energy_of_a_bit(const Source& source) { return source.overwrite<true>(0, 1); }

}  // namespace

Value Recorder::switching(const Source& source, Value old, Value value) {
  return values_.binary_with(kMultiply, values_.count_ones(values_.binary(kXor, old, value)),
                             energy_of_a_bit(source));
}

/// Without `high`, the source has only 32 lines.
Value Recorder::drive(Source& source, Value low, Value high) {
  if (energy_of_a_bit(source) == 0) return values_.constant(0);
  const std::optional<Cell> first = mirror_.of(source);
  if (!first) return give_up().value;
  const auto toggles = [this](Cell last, Value value) {
    const Value count = values_.count_ones(values_.binary(kXor, cell(last), value));
    assign(last, value);
    return count;
  };
  Value count = toggles(*first, low);
  if (high != kNone) count = values_.binary(kAdd, count, toggles(*first + 1, high));
  return values_.binary_with(kMultiply, count, energy_of_a_bit(source));
}

void Recorder::charge(Activity::Tab& tab, Value energy) {
  if (values_.is(energy, 0)) return;
  const std::optional<Cell> sum = mirror_.of(tab, values_.is_constant(energy));
  if (!sum) {
    give_up();
    return;
  }
  mirror_.bound_charges(2 * std::uint64_t{values_.bits(energy)});  // A fetch's and an access's.
  assign(*sum, values_.binary(kAdd, cell(*sum), energy));
}

void Recorder::gather(Value energy) {
  if (values_.is_constant(energy)) {
    gathered_.constant += values_.number(energy);
  } else {
    gathered_.variable =
        gathered_.variable == kNone ? energy : values_.binary(kAdd, gathered_.variable, energy);
  }
}

void Recorder::add_energy(std::uint32_t cycle, Value energy) {
  std::vector<Action>& effects = outcome_.effects;
  if (!effects.empty() && effects.back().kind == Action::Kind::kAddEnergy &&
      effects.back().offset == cycle) {
    effects.back().a = values_.binary(kAdd, effects.back().a, energy);
  } else {
    effects.push_back({.kind = Action::Kind::kAddEnergy, .a = energy, .offset = cycle});
  }
}

void Recorder::operate(Datapath unit, Word a, Word b) {
  if (lines_ != nullptr)
    gather(drive(unit == Datapath::kAlu ? lines_->alu : lines_->multiplier, a.value, b.value));
}

void Recorder::report_fetch() {
  const std::uint64_t fetched = instruction_.fetched;
  gather(drive(lines_->fetch, values_.constant(static_cast<std::uint32_t>(fetched)),
               values_.constant(static_cast<std::uint32_t>(fetched >> 32))));
  gather(values_.constant(instruction_.code->access));
  gathered_.has_fetched = true;
}

/// `old` is kNone for a load.
void Recorder::report_access(Value address, Value value, Value old) {
  report_gathered();
  Routes::Route& route = lines_->routes[instruction_.seen_route];
  const Value on_bus =
      values_.binary(kAdd, drive(*route.address, address), drive(*route.bus_data, value));
  Value in_target = drive(*route.target_data, value);
  if (old != kNone)
    in_target = values_.binary(kAdd, in_target, switching(*route.cells, old, value));
  charge(route.bus, on_bus);
  charge(route.target, in_target);
  charge(route.target, values_.constant(route.access));
  add_energy(outcome_.cycles,
             values_.binary_with(kAdd, values_.binary(kAdd, on_bus, in_target), route.access));
}

void Recorder::report_gathered() {
  const Gathered all = std::exchange(gathered_, {.behind = gathered_.behind});
  if (all.variable == kNone && all.constant == 0) return;
  // It could lie outside the trace's part of the ring.
  if (all.behind == 0 || outcome_.cycles < all.behind) give_up();
  if (all.has_fetched)
    charge(instruction_.code->target, values_.constant(instruction_.code->access));
  const Value constant = values_.constant(all.constant);
  add_energy(outcome_.cycles - all.behind,
             all.variable == kNone ? constant : values_.binary(kAdd, all.variable, constant));
}

}  // namespace tandem::translator
