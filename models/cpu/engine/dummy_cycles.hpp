#pragma once

#include <cstdint>
#include <string_view>

#include "models/base/parameter.hpp"

namespace tandem {

/// Decides which of a core's cycles are followed by a dummy. The draws follow from how much it has
/// worked, and not from how that was cut into slices.
class DummyCycles {
 public:
  static constexpr std::string_view kParameter = "dummy_percent";

  struct Settings {
    std::uint32_t percent = 0;

    void declare(ParameterBinder& binder);
  };

  /// A real cycle and a dummy each take `clocks_each`. The `name` keeps two cores apart.
  DummyCycles(const Settings& settings, std::uint32_t clocks_each, std::uint64_t seed,
              std::string_view name);

  bool is_on() const { return percent_ != 0; }
  /// The clocks of work after which the next dummy is due; at least 1.
  std::uint64_t due_in() const { return due_in_; }
  /// Gives the clocks of the dummies that are due after `worked` more.
  std::uint64_t after(std::uint64_t worked);
  /// The clocks of all dummies so far.
  std::uint64_t clocks() const { return clocks_; }
  /// As RandomStream::branch.
  void branch(std::uint64_t seed);

 private:
  std::uint64_t draw_gap();

  std::uint32_t percent_;
  std::uint32_t clocks_each_;
  std::uint64_t counter_;
  std::uint64_t due_in_ = 0;
  std::uint64_t clocks_ = 0;
};

}  // namespace tandem
