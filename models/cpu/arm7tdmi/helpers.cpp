#include "models/cpu/arm7tdmi/helpers.hpp"

#include <algorithm>

#include "models/cpu/arm7tdmi/modes.hpp"
#include "models/cpu/arm7tdmi/state.hpp"
#include "models/cpu/arm7tdmi/timing.hpp"
#include "models/cpu/engine/core.hpp"

namespace tandem::arm::helpers {

Word write_cpsr(Core& core, Word value, Word mask) {
  CoreState& state = core.state();
  if ((state.slots[kControl] & kModeBits) == kUser) mask &= kFlagBits;
  set_cpsr(state, (cpsr(state) & ~mask) | (value & mask));
  return 0;
}

Word return_from_exception(Core& core, Word address, Word /*unused*/) {
  CoreState& state = core.state();
  // User and System mode have no SPSR; the ARM7TDMI reads the CPSR in its place.
  const Word status = bank(state) == 0 ? cpsr(state) : state.slots[kSpsr];
  set_cpsr(state, status);
  return (status & kThumbBit) != 0 ? address | 1 : address & ~3U;
}

Word read_user_register(Core& core, Word number, Word /*unused*/) {
  return core.state().slots[user_slot(core.state(), number)];
}

Word write_user_register(Core& core, Word number, Word value) {
  return core.state().slots[user_slot(core.state(), number)] = value;
}

Word software_interrupt(Core& core, Word /*unused*/, Word /*unused*/) {
  return raise(core.state(), Exception::kSoftwareInterrupt);
}

Word semihost(Core& core, Word operation, Word argument) {
  return core.semihosting().call(core, operation, argument);
}

Word sleep(Core& core, Word /*unused*/, Word /*unused*/) {
  core.state().asleep = true;
  return 0;
}

Word undefined(Core& core, Word /*unused*/, Word /*unused*/) {
  core.state().cycles += timing::kUndefinedInternal;
  throw Trap{.cause = Trap::Cause::kUndefinedInstruction, .address = core.pc()};
}

Word ask_coprocessors(Core& core, Word instruction, Word operand) {
  const auto reply = core.coprocessors.offer(Coprocessor::Encoding::kArm, instruction, operand);
  if (reply.undefined) undefined(core, 0, 0);
  core.state().slots[kCoprocessorWords] = std::clamp(reply.words, 1U, 16U);
  return reply.value;
}

Word move_coprocessor_words(Core& core, Word address, Word loading) {
  const auto& slots = core.state().slots;
  Coprocessor& coprocessor = core.coprocessors.latest();
  for (unsigned index = 0; index < slots[kCoprocessorWords]; ++index) {
    const Cycle kind = index == 0 ? Cycle::kNonsequential : Cycle::kSequential;
    const Word at = (address & ~3U) + 4 * index;
    if (loading != 0) {
      coprocessor.take_word(index, core.memory().load(4, kind, at));
    } else {
      core.memory().store(4, kind, at, coprocessor.give_word(index));
    }
  }
  return 0;
}

}  // namespace tandem::arm::helpers
