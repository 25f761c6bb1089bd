#include "models/power/smoothed_supply.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "models/base/component_type.hpp"
#include "models/base/vectorised.hpp"
#include "models/power/lanes.hpp"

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

constexpr std::size_t kSmoothedPiece = LowPass<double>::kMost;

/// A step's mean current at the pin is `per_ampere` times the chip's, and `per_sag` times the sag
/// at its start.
struct Response {
  double per_ampere;
  double per_sag;
  float ohms;
  float full_volts;
};

/// Gives the largest current.
VECTORISED float write_means(Response response, std::span<const float> amperes, const double* sags,
                             float* __restrict pin_amperes, float* __restrict core_volts) {
  // Floats that are not negative have the order of their bits, and integers vectorise better.
  std::int32_t most = 0;
  for (std::size_t at = 0; at < amperes.size(); ++at) {
    pin_amperes[at] =
        static_cast<float>(response.per_ampere * amperes[at] + response.per_sag * sags[at]);
    core_volts[at] = std::max(0.0F, response.full_volts - response.ohms * pin_amperes[at]);
    most = std::max(most, std::bit_cast<std::int32_t>(amperes[at]));
  }
  return std::bit_cast<float>(most);
}

VECTORISED double largest(std::span<const double> values, double most) {
  Lanes<double> even = Lanes<double>{} + most;
  Lanes<double> odd = even;
  for (; values.size() >= 8; values = values.subspan(8)) {
    Lanes<double> next;
    load_lanes(next, values.data());
    even = even > next ? even : next;
    load_lanes(next, &values[4]);
    odd = odd > next ? odd : next;
  }
  for (const double each : values) most = std::max(most, each);
  for (int lane = 0; lane < 4; ++lane) most = std::max({most, even[lane], odd[lane]});
  return most;
}

/// The first value goes into sum `place`, the next into the next, and so on round.
VECTORISED void add_in_turn(std::span<const float> values, std::size_t place,
                            std::array<double, 16>& sums) {
  std::size_t at = 0;
  for (; at < values.size() && (place + at) % sums.size() != 0; ++at)
    sums[place + at] += values[at];
  for (; at + sums.size() <= values.size(); at += sums.size()) {
#pragma GCC unroll 1
    for (std::size_t each = 0; each < sums.size(); ++each) sums[each] += values[at + each];
  }
  for (std::size_t each = 0; at < values.size(); ++at) sums[each++] += values[at];
}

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
  state_.sags = LowPass<double>(circuit().resistance * approach_, 0, 1 - approach_);
}

Supply::Memory SmoothedSupply::memory() const {
  // That leaves under 1%. The tail of a vast capacitor is cut, as it tells nothing new.
  constexpr double kTimeConstants = 5;
  constexpr double kMostSteps = 1 << 14;
  return {.steps = static_cast<std::uint64_t>(
              std::min(std::ceil(kTimeConstants * time_constant_steps_), kMostSteps))};
}

void SmoothedSupply::feed(std::span<const float> chip_amperes, std::span<float> pin_amperes,
                          std::span<float> core_volts) {
  for (std::size_t first = 0; first < chip_amperes.size(); first += kSmoothedPiece) {
    feed_piece(chip_amperes.subspan(first, std::min(kSmoothedPiece, chip_amperes.size() - first)),
               &pin_amperes[first], &core_volts[first]);
  }
}

void SmoothedSupply::feed_piece(std::span<const float> amperes, float* pin_amperes,
                                float* core_volts) {
  // The sag at the end of each step, with that at the start before them.
  constexpr std::size_t kBefore = 8;
  alignas(64) std::array<double, kBefore + kSmoothedPiece> room;
  const auto sags = std::span(room).subspan(kBefore, amperes.size());
  room[kBefore - 1] = state_.sag;
  state_.sags.feed(amperes, sags.data());

  const double ohms = circuit().resistance;
  const double mean_left = approach_ * time_constant_steps_;
  const float most_amperes = write_means({.per_ampere = 1 - mean_left,
                                          .per_sag = mean_left / ohms,
                                          .ohms = static_cast<float>(ohms),
                                          .full_volts = static_cast<float>(core_volts_at(0))},
                                         amperes, &room[kBefore - 1], pin_amperes, core_volts);
  state_.sag = sags.back();
  state_.most_sag = largest(sags, state_.most_sag);
  if (const double fatal = fatal_sag(); state_.most_sag > fatal && !state_.brown_out) {
    const auto first = std::ranges::find_if(sags, [=](double sag) { return sag > fatal; });
    state_.brown_out = {state_.steps + (first - sags.begin()), circuit().brown_out};
  }
  add_in_turn(amperes, state_.steps % kSums, state_.chip_charge);
  follow_backlogs(amperes, most_amperes);
  state_.steps += amperes.size();
}

void SmoothedSupply::follow_backlogs(std::span<const float> amperes, float most_amperes) {
  ForEachShare allowed = kShares;
  for (double& each : allowed) each *= sustained_amperes();
  // That of the least share is the largest. Mostly there is none, and none can arise.
  if (state_.backlog.front() == 0 && most_amperes <= allowed.front()) return;
  ForEachShare backlog = state_.backlog;
  ForEachShare most = state_.most_backlog;
  for (const double drawn : amperes) {
    for (std::size_t each = 0; each < allowed.size(); ++each) {
      backlog[each] = std::max(0.0, backlog[each] + (drawn - allowed[each]));
      most[each] = std::max(most[each], backlog[each]);
    }
  }
  state_.backlog = backlog;
  state_.most_backlog = most;
}

double SmoothedSupply::chip_charge() const {
  return std::accumulate(state_.chip_charge.begin(), state_.chip_charge.end(), 0.0);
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
  if (chip_charge() > sustained_amperes() * static_cast<double>(state_.steps)) return std::nullopt;
  double farads = state_.most_sag <= safe_sag() ? circuit().capacitance
                                                : std::numeric_limits<double>::infinity();
  farads = std::min(farads, chip_charge() * step_seconds_ / safe_sag());
  for (std::size_t each = 0; each < kShares.size(); ++each)
    farads = std::min(
        farads, state_.most_backlog[each] * step_seconds_ / (safe_sag() * (1 - kShares[each])));
  return rounded_up(farads);
}

Supply::Measures SmoothedSupply::measures() const {
  return measures_with(chip_charge() * step_seconds_ - circuit().capacitance * state_.sag);
}

}  // namespace tandem
