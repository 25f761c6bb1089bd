#include "models/power/smoothed_supply.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/base/component_type.hpp"

namespace tandem {
namespace {

const Declaration<SmoothedSupply> kSmoothedSupply({
    .name = "supply.smoothed",
    .help = "A source behind a resistor, and a capacitor across the chip. The pin shows the chip's "
            "current through a low-pass filter. Energy and static power go with the square of "
            "`voltage`.",
    .ports = {{"pin", PortKind::kSupply, "Feeds every component."}},
    .counters = {CircuitSupply::kDrawn, CircuitSupply::kMinVdd, CircuitSupply::kNeeded},
});

}  // namespace

SmoothedSupply::SmoothedSupply(const sc_core::sc_module_name& name, Environment environment,
                               const Settings& settings)
    : CircuitSupply(name, std::move(environment), checked(settings).circuit, 0) {
  set_steps_per_cycle(1);
}

void SmoothedSupply::set_steps_per_cycle(std::uint32_t steps) {
  step_seconds_ = clock().seconds(1) / steps;
  time_constant_steps_ = circuit().resistance * circuit().capacitance / step_seconds_;
  approach_ = -std::expm1(-1 / time_constant_steps_);
}

void SmoothedSupply::feed(std::span<const float> chip_amperes, std::span<float> pin_amperes,
                          std::span<float> core_volts) {
  const double ohms = circuit().resistance;
  const double siemens = 1 / ohms;
  const double left = 1 - approach_;
  const double mean_left = approach_ * time_constant_steps_;
  const double fatal = fatal_sag();
  ForEachShare allowed = kShares;
  for (double& each : allowed) each *= sustained_amperes();

  State state = state_;
  for (std::size_t at = 0; at < chip_amperes.size(); ++at) {
    const double amperes = chip_amperes[at];
    const double goal = ohms * amperes;
    const double mean = goal + (state.sag - goal) * mean_left;
    pin_amperes[at] = static_cast<float>(mean * siemens);
    core_volts[at] = static_cast<float>(std::max(0.0, core_volts_at(mean)));
    state.sag = state.sag * left + goal * approach_;
    state.most_sag = std::max(state.most_sag, state.sag);
    if (state.sag > fatal && !state.brown_out)
      state.brown_out = {state.steps + at, circuit().brown_out};
    state.chip_charge += amperes;
    for (std::size_t each = 0; each < allowed.size(); ++each) {
      state.backlog[each] = std::max(0.0, state.backlog[each] + (amperes - allowed[each]));
      state.most_backlog[each] = std::max(state.most_backlog[each], state.backlog[each]);
    }
  }
  state.steps += chip_amperes.size();
  state_ = state;
}

std::uint64_t SmoothedSupply::safe_steps(double most_amperes) const {
  if (circuit().brown_out == 0) return kUnlimited;
  if (state_.sag > safe_sag()) return 0;
  const double goal = circuit().resistance * most_amperes;
  if (goal <= safe_sag()) return kUnlimited;
  const double steps =
      time_constant_steps_ * std::log1p((safe_sag() - state_.sag) / (goal - safe_sag()));
  return static_cast<std::uint64_t>(std::min(steps, 0x1p62));
}

std::optional<double> SmoothedSupply::needed_farads() const {
  // The resistor alone drops too much: a capacitor only puts off the end.
  if (state_.chip_charge > sustained_amperes() * static_cast<double>(state_.steps))
    return std::nullopt;
  double farads = state_.most_sag <= safe_sag() ? circuit().capacitance
                                                : std::numeric_limits<double>::infinity();
  for (std::size_t each = 0; each < kShares.size(); ++each)
    farads = std::min(
        farads, state_.most_backlog[each] * step_seconds_ / (safe_sag() * (1 - kShares[each])));
  return rounded_up(farads);
}

Supply::Measures SmoothedSupply::measures() const {
  return measures_with(state_.chip_charge * step_seconds_ - circuit().capacitance * state_.sag);
}

}  // namespace tandem
