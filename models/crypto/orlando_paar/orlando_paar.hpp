#pragma once

#include <cstdint>
#include <string>

#include "models/crypto/ecc/processor.hpp"
#include "models/crypto/math/binary_field.hpp"

namespace tandem {

/// The processor of Orlando and Paar, whose multiplier and squarer are wired for one field.
class OrlandoPaar final : public ecc::Processor {
 public:
  struct Settings {
    std::uint32_t digit = 16;
    std::string polynomial = "x^163 + x^7 + x^6 + x^3 + 1";
    std::uint32_t operands = 128;
    std::uint32_t multiply_overhead = 2;
    ecc::Processor::Settings processor{};

    void declare(ParameterBinder& binder);
  };

  OrlandoPaar(const sc_core::sc_module_name& name, Environment environment,
              const Settings& settings);

 private:
  static Hardware hardware_of(const Settings& settings);

  ecc::Timing timing(unsigned degree) const override;
  std::optional<Refusal> check_field(const ecc::Storage& storage) const override;

  Settings settings_;
  math::BinaryField field_;
};

}  // namespace tandem
