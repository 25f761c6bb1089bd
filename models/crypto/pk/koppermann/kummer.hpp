#pragma once

#include "models/crypto/pk/design.hpp"

namespace tandem::pk::koppermann {

/// Koppermann's core for the Kummer surface of Gaudry and Schost's curve. A second ladder runs in
/// the pipelines' idle cycles.
class Kummer final : public Design {
 public:
  struct Settings {
    void declare(ParameterBinder& /*binder*/) {}
  };

  explicit Kummer(const Settings& /*settings*/) {}
  static Kind kind();

  Shape shape() const override;
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;
};

}  // namespace tandem::pk::koppermann
