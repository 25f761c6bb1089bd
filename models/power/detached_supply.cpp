#include "models/power/detached_supply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/base/component_type.hpp"
#include "models/base/error.hpp"
#include "models/base/vectorised.hpp"

namespace tandem {
namespace {

constexpr Counter kWasted{"wasted_j", "Energy thrown away by the discharge to `reset_voltage`."};
constexpr Counter kStall{"stall_s", "How long the chip has waited for its only capacitor."};
constexpr Counter kMissedResets{
    "missed_resets", "Windows that ended under `reset_voltage`. The pin shows their charge."};

const Declaration<DetachedSupply> kDetachedSupply({
    .name = "supply.detached",
    .help = "Shamir's detached supply: one capacitor feeds the chip while the other recharges. The "
            "pin shows only the charge that each window used.",
    .ports = {{"pin", PortKind::kSupply, "Feeds every component."}},
    .counters = {CircuitSupply::kDrawn, kWasted, CircuitSupply::kMinVdd, CircuitSupply::kNeeded,
                 kStall, kMissedResets},
});

constexpr std::uint64_t kMostCycles = 1'000'000;
/// A longer recharge goes through the table again, from a lower current.
constexpr std::size_t kTableSteps = 1024;

/// The product of two of these is never denormal, which would be slow.
float flushed(double value) { return value < 1e-18 ? 0 : static_cast<float>(value); }

/// Writes each step's mean voltage, which falls from `first` by `slope` for each ampere drawn.
VECTORISED void discharge(RunningSum& drawn, float first, float slope,
                          std::span<const float> amperes, float* __restrict volts) {
  drawn.add(amperes, volts, [=](auto sums, auto each) __attribute__((always_inline)) {
    const auto mean = first - (sums - each * 0.5F) * slope;
    return mean > 0 ? mean : 0;
  });
}

VECTORISED void scale(const float* from, float factor, std::size_t count, float* __restrict to) {
  for (std::size_t at = 0; at < count; ++at) to[at] = factor * from[at];
}

void refuse_nonsense(const DetachedSupply::Settings& settings) {
  if (settings.reset_voltage >= settings.circuit.voltage) {
    throw ParameterError(
        "reset_voltage",
        fmt::format(
            "a discharge cannot bring a capacitor to the source's {} or above; lower reset_voltage",
            with_unit(settings.circuit.voltage, Unit::kVolts)),
        "voltage");
  }
  const bool stalls = settings.capacitors == 1;
  if (stalls && settings.switch_cycles != 0)
    throw ParameterError("switch_cycles",
                         "one capacitor has no switch-over; set switch_cycles to 0, and count the "
                         "time in recharge_cycles",
                         "capacitors");

  const std::uint32_t switching = 3 * settings.switch_cycles;
  const std::uint32_t resetting = settings.reset_voltage ? settings.reset_cycles : 0;
  const std::uint32_t idle = stalls ? settings.recharge_cycles : settings.cycles;
  if (switching + resetting < idle) return;
  const char* window = stalls ? "recharge_cycles" : "cycles";
  const char* longest = switching > resetting ? "switch_cycles" : "reset_cycles";
  throw ParameterError(
      window,
      fmt::format("a capacitor is idle for {} cycles, and switching and discharging take {}, which "
                  "leaves none to recharge it; raise {}, or lower {}",
                  idle, switching + resetting, window, longest),
      longest);
}

}  // namespace

void DetachedSupply::Settings::declare(ParameterBinder& binder) {
  circuit.declare(binder);
  binder.bind(nominal_voltage, {.name = "nominal_voltage",
                                .unit = Unit::kVolts,
                                .help = "The chip draws the current that it would at this voltage.",
                                .least = 0.1,
                                .most = 100});
  binder.bind(diode_drop, {.name = "diode_drop",
                           .unit = Unit::kVolts,
                           .help = "Between each capacitor and the chip.",
                           .most = 100});
  binder.bind(capacitors, {.name = "capacitors",
                           .help = "With one, the chip stalls while it recharges.",
                           .minimum = 1,
                           .maximum = 2});
  binder.bind(cycles, {.name = "cycles",
                       .unit = Unit::kCycles,
                       .help = "A window: how long a capacitor feeds the chip.",
                       .minimum = 1,
                       .maximum = kMostCycles});
  binder.bind(switch_cycles, {.name = "switch_cycles",
                              .unit = Unit::kCycles,
                              .help = "From each of the switch-over's four steps to the next.",
                              .maximum = kMostCycles});
  binder.bind(recharge_cycles,
              {.name = "recharge_cycles",
               .unit = Unit::kCycles,
               .help = "With one capacitor: the stall after each window, `reset_cycles` included.",
               .minimum = 1,
               .maximum = kMostCycles});
  binder.bind(reset_voltage,
              {.name = "reset_voltage",
               .unit = Unit::kVolts,
               .help = "A capacitor is discharged to this before it recharges, unseen at the pin.",
               .most = 100});
  binder.bind(reset_cycles, {.name = "reset_cycles",
                             .unit = Unit::kCycles,
                             .help = "With `reset_voltage`: how long the discharge takes.",
                             .minimum = 1,
                             .maximum = kMostCycles});
}

DetachedSupply::DetachedSupply(const sc_core::sc_module_name& name, Environment environment,
                               const Settings& settings)
    : CircuitSupply(name, std::move(environment), checked(settings).circuit, settings.diode_drop),
      settings_(settings) {
  refuse_nonsense(settings);
  set_steps_per_cycle(1);
}

Supply::Rhythm DetachedSupply::rhythm() const {
  return stalls() ? Rhythm{settings_.cycles, settings_.recharge_cycles} : Rhythm{};
}

void DetachedSupply::set_steps_per_cycle(std::uint32_t steps) {
  const auto in_steps = [steps](std::uint64_t cycles) { return cycles * steps; };
  const std::uint64_t running = in_steps(settings_.cycles);
  const std::uint64_t pause = in_steps(settings_.switch_cycles);
  const std::uint64_t release = stalls() ? running : pause;
  const std::uint64_t period = running + in_steps(rhythm().stalled);
  schedule_ = {
      .overlap = pause,
      .running = running,
      .release = release,
      .connect = release + pause + (settings_.reset_voltage ? in_steps(settings_.reset_cycles) : 0),
      .disconnect = period - pause,
      .period = period};

  step_seconds_ = clock().seconds(1) / steps;
  sag_per_ampere_ = step_seconds_ / circuit().capacitance;
  time_constant_steps_ = circuit().resistance / sag_per_ampere_;
  const std::uint64_t recharging = schedule_.disconnect - schedule_.connect;
  residue_ = std::exp(-static_cast<double>(recharging) / time_constant_steps_);
  inrush_siemens_ = -std::expm1(-1 / time_constant_steps_) / sag_per_ampere_;
  decay_.resize(std::min<std::uint64_t>(recharging, kTableSteps));
  for (std::size_t step = 0; step < decay_.size(); ++step)
    decay_[step] = flushed(std::exp(-static_cast<double>(step) / time_constant_steps_));
}

void DetachedSupply::feed(std::span<const float> chip_amperes, std::span<float> pin_amperes,
                          std::span<float> core_volts) {
  const auto [overlap, running, released, connect, disconnect, period] = schedule_;
  for (std::size_t done = 0; done < chip_amperes.size();) {
    const std::uint64_t at = state_.position;
    if (at == released) release();
    std::uint64_t end = period;
    for (const std::uint64_t edge : {released, connect, disconnect}) {
      if (edge > at) end = std::min(end, edge);
    }
    const std::size_t count = std::min<std::uint64_t>(end - at, chip_amperes.size() - done);
    const auto chip = chip_amperes.subspan(done, count);
    const auto pin = pin_amperes.subspan(done, count);
    const auto core = core_volts.subspan(done, count);

    if (at < overlap) {
      feed_from_both(chip, core);
    } else if (at < running) {
      feed_from_one(chip, core);
    } else {
      std::ranges::fill(core,
                        static_cast<float>(std::max(0.0, core_volts_at(sag_after(state_.charge)))));
    }
    if (at >= connect && at < disconnect) {
      recharge(pin);
    } else {
      std::ranges::fill(pin, 0.0F);
    }

    done += count;
    state_.position += count;
    if (state_.position == period) switch_over();
  }
}

void DetachedSupply::feed_from_both(std::span<const float> amperes, std::span<float> volts) {
  for (std::size_t at = 0; at < amperes.size(); ++at) {
    // The fuller capacitor feeds the chip alone until they are level, and then each gives half.
    const double fresh = sag_after(state_.charge);
    const double before = std::min(fresh, state_.spent_sag);
    const double whole = amperes[at] * sag_per_ampere_;
    const double alone = std::min(whole, std::abs(fresh - state_.spent_sag));
    const double after = before + (whole + alone) / 2;
    const double share_alone = whole > 0 ? alone / whole : 1;
    const double mean =
        share_alone * (before + alone / 2) + (1 - share_alone) * (before + alone + after) / 2;
    volts[at] = static_cast<float>(std::max(0.0, core_volts_at(mean)));

    const double from_spent = std::max(0.0, after - state_.spent_sag);
    state_.charge += amperes[at];
    state_.drawn = RunningSum(state_.charge);
    state_.spent_sag += from_spent;
    state_.first_sag -= from_spent;
    state_.most_sag = std::max(state_.most_sag, after);
    if (!state_.brown_out && after > fatal_sag()) brown_out_after(at);
  }
}

void DetachedSupply::feed_from_one(std::span<const float> amperes, std::span<float> volts) {
  const RunningSum before = state_.drawn;
  discharge(state_.drawn, static_cast<float>(core_volts_at(state_.first_sag)),
            static_cast<float>(sag_per_ampere_), amperes, volts.data());
  state_.charge = state_.drawn.total();

  // The voltage only falls, so it is lowest at the end.
  const double sag = sag_after(state_.charge);
  if (sag <= state_.most_sag) return;
  state_.most_sag = sag;
  RunningSum again = before;
  for (std::size_t at = 0; !state_.brown_out && sag > fatal_sag() && at < amperes.size(); ++at) {
    again.add(amperes[at]);
    if (sag_after(again.total()) > fatal_sag()) brown_out_after(at);
  }
}

void DetachedSupply::recharge(std::span<float> amperes) const {
  for (std::uint64_t step = state_.position - schedule_.connect; !amperes.empty();) {
    const std::size_t offset = step % kTableSteps;
    const std::size_t count = std::min(amperes.size(), kTableSteps - offset);
    const double left =
        step == offset ? 1 : std::exp(-static_cast<double>(step - offset) / time_constant_steps_);
    const float first = flushed(state_.spent_sag * inrush_siemens_ * left);
    scale(&decay_[offset], first, count, amperes.data());
    amperes = amperes.subspan(count);
    step += count;
  }
}

void DetachedSupply::brown_out_after(std::uint64_t steps) {
  state_.brown_out = {state_.windows * schedule_.period + state_.position + steps,
                      circuit().brown_out};
}

double DetachedSupply::reset_sag() const {
  return circuit().voltage - settings_.reset_voltage.value_or(circuit().voltage);
}

void DetachedSupply::release() {
  if (stalls()) state_.spent_sag = sag_after(state_.charge);
  if (!settings_.reset_voltage) return;
  const double excess = reset_sag() - state_.spent_sag;
  if (excess < 0) {
    ++state_.missed_resets;
    return;
  }
  state_.wasted_joules += circuit().capacitance * excess * (*settings_.reset_voltage + excess / 2);
  state_.spent_sag = reset_sag();
}

void DetachedSupply::switch_over() {
  const double fresh = state_.spent_sag * residue_;
  state_.recharged_volts += state_.spent_sag - fresh;
  state_.spent_sag = sag_after(state_.charge);
  state_.first_sag = fresh;
  state_.most_charge = std::max(state_.most_charge, state_.charge);
  state_.charge = 0;
  state_.drawn = {};
  state_.position = 0;
  ++state_.windows;
}

std::uint64_t DetachedSupply::safe_steps(double most_amperes) const {
  if (circuit().brown_out == 0) return kUnlimited;
  const double limit = safe_sag();
  const double slope = most_amperes * sag_per_ampere_;
  const double window = slope * static_cast<double>(schedule_.running);
  const double reset = reset_sag();

  // Follows the worst case from window to window.
  constexpr int kMostWindows = 256;
  std::uint64_t safe = 0;
  std::uint64_t left = schedule_.running - std::min(state_.position, schedule_.running);
  double sag = sag_after(state_.charge);
  double spent = state_.spent_sag;
  bool overlaps = state_.position < schedule_.overlap;
  for (int ahead = 0; ahead < kMostWindows && sag <= limit; ++ahead) {
    const double end = sag + slope * static_cast<double>(left);
    if (end > limit) return safe + static_cast<std::uint64_t>((limit - sag) / slope);
    if (residue_ * std::max({limit, reset, spent}) + window <= limit) return kUnlimited;
    safe += left;
    if (stalls()) spent = end;
    // On the chip together, the spent one sags no further than the fresh one.
    if (overlaps) spent = std::max(spent, end);
    sag = residue_ * std::max(spent, reset);
    spent = end;
    left = schedule_.running;
    overlaps = schedule_.overlap != 0;
  }
  return safe;
}

std::optional<double> DetachedSupply::farads_for(double sag) const {
  double charge = state_.charge;
  if (state_.brown_out && state_.position != 0 && state_.position < schedule_.running)
    charge *= static_cast<double>(schedule_.running) / static_cast<double>(state_.position);
  const double coulombs = std::max(charge, state_.most_charge) * step_seconds_;
  const double recharge_seconds =
      static_cast<double>(schedule_.disconnect - schedule_.connect) * step_seconds_;
  if (coulombs * circuit().resistance >= sag * recharge_seconds) return std::nullopt;

  // A larger one sags less but recharges more slowly, so it is not always better: try each in turn.
  for (auto farads = rounded_up(coulombs / sag); farads; farads = rounded_up(*farads * 1.0001)) {
    const double residue = std::exp(-recharge_seconds / (circuit().resistance * *farads));
    if (residue * std::max(sag, reset_sag()) + coulombs / *farads <= sag) return farads;
  }
  return std::nullopt;
}

Counts DetachedSupply::counts() { return {{kMissedResets, state_.missed_resets}}; }

Supply::Measures DetachedSupply::measures() const {
  const std::uint64_t connected =
      std::clamp(state_.position, schedule_.connect, schedule_.disconnect) - schedule_.connect;
  const double under_way =
      -state_.spent_sag * std::expm1(-static_cast<double>(connected) / time_constant_steps_);
  const std::uint64_t stalled = state_.windows * (schedule_.period - schedule_.running) +
                                std::max(state_.position, schedule_.running) - schedule_.running;
  Measures all = measures_with(circuit().capacitance * (state_.recharged_volts + under_way));
  all.emplace_back(kWasted, state_.wasted_joules);
  all.emplace_back(kStall, static_cast<double>(stalled) * step_seconds_);
  return all;
}

std::optional<std::string> DetachedSupply::warning() const {
  if (auto drained = CircuitSupply::warning()) return drained;
  if (state_.missed_resets == 0) return std::nullopt;
  const auto farads = farads_for(reset_sag());
  return fmt::format(
      "ended {} of its windows under reset_voltage, so the pin shows their charge; lower "
      "reset_voltage{}",
      state_.missed_resets,
      farads ? ", or set capacitance to " + with_unit(*farads, Unit::kFarads, 3)
             : " or resistance");
}

}  // namespace tandem
