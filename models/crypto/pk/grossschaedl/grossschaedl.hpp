#pragma once

#include <cstdint>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/walter/residue_check.hpp"

namespace tandem::pk::grossschaedl {

/// Großschädl's RSA chip. One long multiplier takes a word in each cycle, and runs the three
/// products of a word-aligned Barrett reduction. For the CRT it splits into two halves.
class Grossschaedl final : public Design {
 public:
  struct Settings {
    std::uint32_t word = 16;
    std::uint32_t pipeline_cycles = 29;
    std::uint32_t max_length = 1024;
    walter::ResidueCheck::Settings check{};

    void declare(ParameterBinder& binder);
  };

  explicit Grossschaedl(const Settings& settings);
  static Kind kind();

  Shape shape() const override;
  Shifts shifts(unsigned length) const override {
    return {.reciprocal = 2 * aligned(length) + settings_.word};
  }
  void check(const Storage& storage, const Command& command) const override;
  void execute(Run& run, const Command& command) override;

 private:
  class Half;

  /// The paper's n.
  unsigned aligned(unsigned length) const {
    return digits_in(length, settings_.word) * settings_.word;
  }
  /// Of each register.
  unsigned bits(unsigned length) const { return aligned(length) + 2 * settings_.word; }

  Settings settings_;
  walter::ResidueCheck check_;
};

}  // namespace tandem::pk::grossschaedl
