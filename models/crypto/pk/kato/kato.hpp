#pragma once

#include <cstdint>
#include <span>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/kato/schedule.hpp"

namespace tandem::pk::kato {

/// The circuits of Kato, Ito, Anzai and Matsuzaki for two exponentiations at once.
class Kato final : public Design {
 public:
  enum class Idle : std::uint8_t { kRest, kDummy };

  struct Settings {
    Circuit circuit = Circuit::kShared;
    Idle idle = Idle::kRest;
    std::uint32_t product_cycles = 5975;
    std::uint32_t start_cycles = 0;
    std::uint32_t max_length = 1024;

    void declare(ParameterBinder& binder);
  };

  explicit Kato(const Settings& settings) : settings_(settings) {}
  static Kind kind();

  Shape shape() const override;
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  unsigned slot_cycles(unsigned length) const;
  Schedule schedule(Run& run, unsigned lanes) const;
  /// It takes a slot.
  Number multiply(Run& run, unsigned multiplier, const Number& a, const Number& b,
                  const Number& modulus) const;
  /// Each takes the bases, and leaves the powers in their place.
  bool raise_unwatched(Run& run, std::span<Number> values) const;
  void raise(Run& run, std::span<Number> values) const;

  Settings settings_;
};

}  // namespace tandem::pk::kato
