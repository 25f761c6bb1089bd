#pragma once

#include <cstdint>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/knezevic/lanes.hpp"
#include "models/crypto/pk/walter/residue_check.hpp"

namespace tandem::pk::knezevic {

/// The digit-serial modular multipliers of Knežević's thesis.
class Knezevic final : public Design {
 public:
  enum class Method : std::uint8_t { kMontgomery, kBarrett, kBipartite, kTripartite };
  enum class Correction : std::uint8_t { kAlways, kAsNeeded };

  struct Settings {
    Method method = Method::kMontgomery;
    Datapath datapath = Datapath::kFewCycles;
    std::uint32_t digit = 32;
    Correction correction = Correction::kAlways;
    std::uint32_t max_length = 1024;
    walter::ResidueCheck::Settings check{};

    void declare(ParameterBinder& binder);
  };

  explicit Knezevic(const Settings& settings);
  static Kind kind();

  Shape shape() const override;
  Shifts shifts(unsigned length) const override;
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  bool has_barrett() const { return settings_.method != Method::kMontgomery; }
  bool has_montgomery() const { return settings_.method != Method::kBarrett; }
  bool is_special() const { return settings_.datapath == Datapath::kSpecial; }
  /// The digits of B that Montgomery's method takes.
  unsigned low_digits(unsigned length) const;
  void require_set(const Number& modulus, unsigned length) const;
  void require_inverse(const Number& modulus, const Storage& storage) const;

  Product multiply(Run& run, const Number& a, const Number& b) const;
  Product multiply_in_parts(Run& run, Lanes& lanes) const;

  Settings settings_;
  walter::ResidueCheck check_;
};

}  // namespace tandem::pk::knezevic
