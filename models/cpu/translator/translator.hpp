#pragma once

#include <cstdint>
#include <memory>

#include "models/cpu/engine/core_state.hpp"
#include "models/cpu/engine/engine.hpp"
#include "models/cpu/engine/machine.hpp"
#include "models/cpu/translator/guest.hpp"

namespace tandem::translator {

/// What the translator needs of a core's instruction set beside its Guest.
struct Traits {
  std::uint32_t (*address)(std::uint32_t location);
  std::uint32_t (*stack_pointer)(const CoreState& state);
  /// Whether writing it takes energy.
  bool (*is_register)(Slot slot);
};

/// The engine that runs hot code as the host's own, and leaves all else to the guest's interpreter:
/// cold code, helpers, accesses over the bus, and the last cycles before a horizon.
std::unique_ptr<Engine> make_translator(Core& core, std::unique_ptr<Guest> guest, Traits traits);

}  // namespace tandem::translator
