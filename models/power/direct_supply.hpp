#pragma once

#include "models/base/parameter.hpp"
#include "models/base/power_type.hpp"
#include "models/power/supply.hpp"

namespace tandem {

class DirectSupply final : public Supply {
 public:
  struct Settings {
    double voltage = kReferenceVolts;

    void declare(ParameterBinder& binder);
  };

  DirectSupply(const sc_core::sc_module_name& name, Environment environment,
               const Settings& settings)
      : Supply(name, std::move(environment)), volts_(checked(settings).voltage) {}

  double nominal_volts() const override { return volts_; }
  bool is_a_circuit() const override { return false; }
  void set_steps_per_cycle(std::uint32_t /*steps*/) override {}
  void feed(std::span<const float> chip_amperes, std::span<float> pin_amperes,
            std::span<float> core_volts) override;
  std::uint64_t safe_steps(double /*most_amperes*/) const override { return ~std::uint64_t{0}; }
  std::optional<BrownOut> brown_out() const override { return std::nullopt; }
  std::optional<double> needed_farads() const override { return std::nullopt; }
  Measures measures() const override { return {}; }
  std::any save() override { return {}; }

 private:
  void load(const std::any& /*state*/) override {}

  double volts_;
};

}  // namespace tandem
