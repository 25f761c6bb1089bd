#pragma once

#include <cstdint>

#include "models/crypto/pk/design.hpp"

namespace tandem::pk::koppermann {

/// Koppermann's X25519 core: a Montgomery ladder in randomised coordinates, on four pipelined
/// units.
class X25519 final : public Design {
 public:
  struct Settings {
    std::uint32_t ladder_overhead = 4;
    std::uint32_t inversion_overhead = 420;

    void declare(ParameterBinder& binder);
  };

  explicit X25519(const Settings& settings) : settings_(settings) {}
  static Kind kind();

  Shape shape() const override;
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  Settings settings_;
};

}  // namespace tandem::pk::koppermann
