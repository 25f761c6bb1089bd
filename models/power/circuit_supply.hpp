#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/base/parameter.hpp"
#include "models/power/supply.hpp"

namespace tandem {

/// What the supplies with a source, a resistor and capacitors have in common. They follow a
/// capacitor's sag: the volts by which it is under the source. The chip's current is never
/// negative.
class CircuitSupply : public Supply {
 public:
  struct Circuit {
    double voltage;
    double resistance = 10;
    double capacitance = 0.1e-6;
    double brown_out = 4;

    void declare(ParameterBinder& binder);
  };

  static constexpr Counter kDrawn{"drawn_j", "Energy taken from the source."};
  static constexpr Counter kMinVdd{"min_vdd_v", "The lowest core voltage."};
  static constexpr Counter kNeeded{
      "needed_capacitance_f",
      "A `capacitance` that keeps this run above `brown_out`. Absent if none does for long."};

  bool is_a_circuit() const final { return true; }
  std::optional<std::string> warning() const override;

 protected:
  static constexpr std::uint64_t kUnlimited = ~std::uint64_t{0};
  static constexpr double kLeastFarads = 1e-12;
  static constexpr double kMostFarads = 1;

  /// The core is `drop_volts` under the capacitor. Throws ParameterError if it would never be above
  /// the brown-out level.
  CircuitSupply(const sc_core::sc_module_name& name, Environment environment,
                const Circuit& circuit, double drop_volts);

  const Circuit& circuit() const { return circuit_; }
  double core_volts_at(double sag) const { return full_volts_ - sag; }
  /// More sag than this is a brown-out. It is infinite if that is switched off.
  double fatal_sag() const;
  /// The sag at the brown-out level, less a margin for rounding errors.
  double safe_sag() const;
  /// Of the core, so far.
  virtual double most_sag() const = 0;
  Measures measures_with(double drawn_coulombs) const;

  /// The least capacitance of three digits that is no smaller, and that a config may have.
  static std::optional<double> rounded_up(double farads);

 private:
  Circuit circuit_;
  double full_volts_;
};

}  // namespace tandem
