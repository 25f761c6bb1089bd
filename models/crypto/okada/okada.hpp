#pragma once

#include <cstdint>

#include "models/crypto/ecc/processor.hpp"

namespace tandem {

/// The coprocessor of Okada, Torii, Itoh and Takenaka: one multiplier for every field.
class Okada final : public ecc::Processor {
 public:
  struct Settings {
    std::uint32_t w1 = 82;
    std::uint32_t w2 = 4;
    std::uint32_t max_degree = ecc::kHighestDegree;
    std::uint32_t multiply_overhead = 4;
    std::uint32_t add_cycles = 2;
    std::uint32_t sequencer_overhead = 0;
    ecc::Processor::Settings processor{};

    void declare(ParameterBinder& binder);
  };

  Okada(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

 private:
  static Hardware hardware_of(const Settings& settings);

  ecc::Timing timing(unsigned degree) const override;
  std::optional<Refusal> check_field(const ecc::Storage& storage) const override;

  Settings settings_;
};

}  // namespace tandem
