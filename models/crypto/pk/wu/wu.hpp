#pragma once

#include <cstdint>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/wu/netlist.hpp"

namespace tandem::pk::wu {

/// Wu's bit-parallel Montgomery multiplier and squarer for a trinomial x^m + x^k + 1.
class Wu final : public Design {
 public:
  struct Settings {
    std::uint32_t m = 233;
    std::uint32_t k = 159;

    void declare(ParameterBinder& binder);
  };

  explicit Wu(const Settings& settings);
  static Kind kind();

  Shape shape() const override;
  Shifts shifts(unsigned /*length*/) const override { return {.binary = settings_.k}; }
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  Settings settings_;
  Netlist multiplier_;
  Netlist squarer_;
};

}  // namespace tandem::pk::wu
