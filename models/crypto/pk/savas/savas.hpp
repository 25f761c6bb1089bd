#pragma once

#include <cstdint>
#include <vector>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/host.hpp"
#include "models/crypto/pk/walter/residue_check.hpp"

namespace tandem::pk::savas {

/// The multiplier of Savaş, Tenca and Koç. Each stage of a pipeline takes one bit of A across the
/// words of B, in carry-save form. Suppressing the carries turns GF(p) into GF(2^m).
class Savas final : public Design {
 public:
  struct Settings {
    std::uint32_t word = 32;
    std::uint32_t stages = 7;
    std::uint32_t max_length = 1024;
    walter::ResidueCheck::Settings check{};

    void declare(ParameterBinder& binder);
  };

  explicit Savas(const Settings& settings)
      : settings_(settings), check_(settings.check, settings.word) {}
  static Kind kind();

  Shape shape() const override;
  Shifts shifts(unsigned length) const override { return {.product = length, .binary = length}; }
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  struct Job {
    Number a;
    Number b;
    Number modulus;
    bool carries;
  };

  /// The sum has a bit more than the modulus.
  unsigned words(unsigned length) const { return digits_in(length + 1, settings_.word); }
  /// For each bit of A, the cycle in which a stage takes it up. Then the cycle after the last.
  std::vector<unsigned> schedule(unsigned length) const;
  Product multiply(Run& run, const Job& job);
  Product step(Run& run, const Job& job, const std::vector<unsigned>& starts) const;

  Settings settings_;
  walter::ResidueCheck check_;
  HostMontgomery host_;
};

}  // namespace tandem::pk::savas
