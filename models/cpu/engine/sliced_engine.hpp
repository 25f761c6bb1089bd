#pragma once

#include <cstdint>

#include "models/cpu/engine/core.hpp"
#include "models/cpu/engine/engine.hpp"
#include "models/cpu/engine/step.hpp"

namespace tandem {

/// An engine that counts a slice of cycles down in a host register, `left`, and brings the core's
/// state up to date only when other code could look at it.
class SlicedEngine : public Engine {
 public:
  struct Resumed {
    std::uint32_t value;
    std::int64_t left;
  };

  /// Ways out of the fast path and back. Each returns no cycles left if the slice has to end.
  [[gnu::cold]] static Resumed load(Core& core, const Position& at, std::int64_t left,
                                    std::uint32_t address, unsigned bytes, Cycle kind);
  [[gnu::cold]] static Resumed store(Core& core, const Position& at, std::int64_t left,
                                     std::uint64_t address_and_value, unsigned bytes, Cycle kind);
  static Resumed call(Core& core, const Position& at, std::int64_t left, Helper helper,
                      std::uint32_t first, std::uint32_t second);
  static Resumed ask(Core& core, const Position& at, std::int64_t left, Helper helper,
                     std::uint32_t first, std::uint32_t second);

  static std::uint64_t cycle_at(const Core& core, std::int64_t left) {
    return core.slice_end - static_cast<std::uint64_t>(left);
  }
  /// Ends the slice before the step at `at`.
  static void leave(Core& core, const Position& at, std::int64_t left);

 protected:
  static std::int64_t begin_slice(Core& core, std::uint64_t cycles) {
    core.slice_end = core.state().cycles + cycles;
    return static_cast<std::int64_t>(cycles);
  }

 private:
  static void step_out(Core& core, const Position& at, std::int64_t left);
  static Resumed resume(Core& core, const Position& at, std::uint32_t value, bool end_slice);
};

}  // namespace tandem
