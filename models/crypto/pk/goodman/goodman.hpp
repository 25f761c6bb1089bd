#pragma once

#include <cstdint>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/host.hpp"

namespace tandem::pk::goodman {

/// Goodman and Chandrakasan's processor, whose one bit-sliced datapath is switched between integers
/// and GF(2^n).
class Goodman final : public Design {
 public:
  struct Settings {
    std::uint32_t max_length = 1024;

    void declare(ParameterBinder& binder) { bind_max_length(binder, max_length); }
  };

  explicit Goodman(const Settings& settings) : width_(settings.max_length) {}
  static Kind kind();

  Shape shape() const override;
  Shifts shifts(unsigned length) const override { return {.product = length}; }
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  unsigned width_;
  HostMontgomery host_;
};

}  // namespace tandem::pk::goodman
