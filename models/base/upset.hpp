#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "models/base/component.hpp"

namespace tandem {

/// An injected fault in a register within a model.
struct Upset {
  /// A flip happens once. A stuck bit stays so, whatever is written.
  enum class Kind : std::uint8_t { kFlip, kStuckAtZero, kStuckAtOne };

  /// Of the model's own clock.
  std::uint64_t cycle = 0;
  /// Its place among the model's `parts`.
  std::size_t part = 0;
  Kind kind = Kind::kFlip;
  std::vector<unsigned> bits{};
};

/// A model whose inner registers can be upset.
class Upsettable {
 public:
  struct Part {
    std::string name;
    unsigned bits;
  };

  virtual ~Upsettable() = default;

  virtual std::vector<Part> parts() const = 0;
  /// To be exact, it must be told ahead of the cycle; one that has passed means the present. What
  /// it was told is part of its saved state.
  virtual void upset(Upset upset) = 0;
};

/// A model with a check of its own reports this, by which a campaign knows a detected fault.
constexpr Counter kAlarms{"alarms", "How often its own check has failed."};

}  // namespace tandem
