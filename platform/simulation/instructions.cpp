#include "platform/simulation/instructions.hpp"

#include "models/cpu/arm7tdmi/arm7tdmi.hpp"
#include "models/cpu/arm7tdmi/state.hpp"
#include "models/cpu/mcs51/disassemble.hpp"
#include "models/cpu/mcs51/mcs51.hpp"
#include "models/cpu/rv32/rv32.hpp"

namespace tandem {

std::size_t instruction_size(const Core& core, std::uint8_t first) {
  if (dynamic_cast<const Rv32*>(&core) != nullptr) return (first & 3) == 3 ? 4 : 2;
  if (dynamic_cast<const Arm7tdmi*>(&core) != nullptr)
    return arm::is_thumb(core.state().location) ? 2 : 4;
  return mcs51::disassemble(first, 0).bytes;
}

void pass_over_instruction(const CoreView& view) {
  Core& core = view.core;
  std::uint8_t first = 0;
  core.memory().peek(core.code_base() + core.pc(), {&first, 1});
  core.set_register("pc", core.pc() + static_cast<std::uint32_t>(instruction_size(core, first)));
  core.state().cycles += dynamic_cast<const Mcs51*>(&core) == nullptr
                             ? 1
                             : view.config.number("clocks_per_machine_cycle")
                                   .value_or(Mcs51::Settings{}.clocks_per_machine_cycle);
  // The next turn of a loop will not be like this one.
  core.memory().spoil_log();
}

}  // namespace tandem
