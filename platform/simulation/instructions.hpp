#pragma once

#include <cstddef>
#include <cstdint>

#include "platform/simulation/core_view.hpp"

namespace tandem {

/// In bytes, of the instruction that starts with `first`, in the state that the core is in.
std::size_t instruction_size(const Core& core, std::uint8_t first);

/// Moves the core past its next instruction, in the time of a no-op without wait states.
void pass_over_instruction(const CoreView& view);

}  // namespace tandem
