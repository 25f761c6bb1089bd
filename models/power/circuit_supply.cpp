#include "models/power/circuit_supply.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/base/error.hpp"

namespace tandem {

void CircuitSupply::Circuit::declare(ParameterBinder& binder) {
  binder.bind(voltage, {.name = "voltage",
                        .unit = Unit::kVolts,
                        .help = "Of the source.",
                        .least = 0.1,
                        .most = 100});
  binder.bind(resistance, {.name = "resistance",
                           .unit = Unit::kOhms,
                           .help = "Between the source and a capacitor.",
                           .least = 1e-3,
                           .most = 1e6});
  binder.bind(capacitance, {.name = "capacitance",
                            .unit = Unit::kFarads,
                            .help = "Of each capacitor. It is charged at the start.",
                            .least = kLeastFarads,
                            .most = kMostFarads});
  binder.bind(brown_out, {.name = "brown_out",
                          .unit = Unit::kVolts,
                          .help = "A core voltage under this is a fault. 0 V switches that off.",
                          .most = 100});
}

CircuitSupply::CircuitSupply(const sc_core::sc_module_name& name, Environment environment,
                             const Circuit& circuit, double drop_volts)
    : Supply(name, std::move(environment)),
      circuit_(circuit),
      full_volts_(circuit.voltage - drop_volts) {
  if (full_volts_ <= 0) {
    throw ParameterError("diode_drop",
                         "the diode leaves nothing of the source's " +
                             with_unit(circuit.voltage, Unit::kVolts) +
                             "; lower diode_drop, or raise voltage",
                         "voltage");
  }
  if (full_volts_ <= circuit.brown_out) {
    throw ParameterError("brown_out",
                         "the core gets at most " + with_unit(full_volts_, Unit::kVolts, 6) +
                             ", and browns out under " +
                             with_unit(circuit.brown_out, Unit::kVolts) +
                             "; lower brown_out, or raise voltage",
                         circuit.voltage > circuit.brown_out ? "diode_drop" : "voltage");
  }
}

double CircuitSupply::fatal_sag() const {
  return circuit_.brown_out == 0 ? std::numeric_limits<double>::infinity()
                                 : full_volts_ - circuit_.brown_out;
}

double CircuitSupply::safe_sag() const {
  // Currents come as floats, which may have been rounded up.
  constexpr double kMargin = 1e-6;
  return (full_volts_ - circuit_.brown_out) * (1 - kMargin);
}

std::optional<std::string> CircuitSupply::warning() const {
  if (brown_out() || most_sag() <= full_volts_) return std::nullopt;
  return "let the core fall to 0 V, where a real chip would draw no more, so its figures are too "
         "high; raise capacitance, or lower resistance";
}

Supply::Measures CircuitSupply::measures_with(double drawn_coulombs) const {
  Measures all{{kDrawn, circuit_.voltage * drawn_coulombs},
               {kMinVdd, std::max(0.0, core_volts_at(most_sag()))}};
  if (const auto farads = needed_farads()) all.emplace_back(kNeeded, *farads);
  return all;
}

std::optional<double> CircuitSupply::rounded_up(double farads) {
  if (farads > kMostFarads) return std::nullopt;
  if (farads <= kLeastFarads) return kLeastFarads;
  // A power of ten above 1 is exact, so the quotient is the number that its digits spell.
  double scale = 100;
  while (farads * scale < 100) scale *= 10;
  const double digits = std::round(farads * scale);
  return (digits / scale < farads ? digits + 1 : digits) / scale;
}

}  // namespace tandem
