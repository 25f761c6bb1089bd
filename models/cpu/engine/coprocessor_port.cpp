#include "models/cpu/engine/coprocessor_port.hpp"

namespace tandem {

Coprocessor::Reply CoprocessorPort::offer(Coprocessor::Encoding encoding, std::uint32_t instruction,
                                          std::uint32_t operand) {
  if (state_.frozen_at && size() != 0) throw Trap{.cause = Trap::Cause::kNeedsTime, .address = 0};
  const Coprocessor::Request request{.encoding = encoding,
                                     .instruction = instruction,
                                     .operand = operand,
                                     .cycle = state_.cycles,
                                     .host = this};
  for (int index = 0; index < size(); ++index) {
    Coprocessor* const each = (*this)[index];
    if (const auto reply = each->execute(request); !reply.undefined) {
      latest_ = each;
      stall_until(request.cycle + reply.stall_cycles);
      return reply;
    }
  }
  return {.undefined = true};
}

void CoprocessorPort::synchronise_at(std::uint64_t cycle) {
  stall_until(cycle);
  memory_.synchronise();
  memory_.note_disturbance();
}

void CoprocessorPort::stall_until(std::uint64_t cycle) {
  if (cycle <= state_.cycles) return;
  environment_.note(doing::kStalled, state_.cycles, cycle);
  if (Activity* activity = environment_.activity) {
    activity->set_doing(state_.cycles, Activity::Doing::kIdle);
    activity->set_doing(cycle, Activity::Doing::kWorking);
  }
  state_.stall_cycles += cycle - state_.cycles;
  state_.cycles = cycle;
}

}  // namespace tandem
