#pragma once

#include <cstdint>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/koppermann/tiling.hpp"

namespace tandem::pk::koppermann {

/// Koppermann's fully pipelined multiplier modulo 2^p - 1.
class Mersenne final : public Design {
 public:
  struct Settings {
    std::uint32_t p = 127;
    std::uint32_t tile_a = 24;
    std::uint32_t tile_b = 17;

    void declare(ParameterBinder& binder);
  };

  explicit Mersenne(const Settings& settings)
      : p_(settings.p), tiling_(settings.p, settings.tile_a, settings.tile_b) {}
  static Kind kind();

  Shape shape() const override;
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  /// `stages` holds what the product before has left in each.
  Number step(Run& run, const Number& a, const Number& b,
              std::vector<std::vector<Number>>& stages) const;

  unsigned p_;
  Tiling tiling_;
};

}  // namespace tandem::pk::koppermann
