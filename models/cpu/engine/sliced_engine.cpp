#include "models/cpu/engine/sliced_engine.hpp"

namespace tandem {

void SlicedEngine::leave(Core& core, const Position& at, std::int64_t left) {
  CoreState& state = core.state();
  state.cycles = cycle_at(core, left);
  state.location = at.location;
  state.instructions += at.retired;
}

void SlicedEngine::step_out(Core& core, const Position& at, std::int64_t left) {
  leave(core, at, left);
  CoreState& state = core.state();
  state.cycles = state.frozen_at.value_or(state.cycles);
}

SlicedEngine::Resumed SlicedEngine::resume(Core& core, const Position& at, std::uint32_t value,
                                           bool end_slice) {
  CoreState& state = core.state();
  std::uint64_t& slice_end = core.slice_end;
  state.instructions -= at.retired;
  if (core.memory().take_disturbance() || end_slice || state.frozen_at) slice_end = state.cycles;
  return {.value = value, .left = static_cast<std::int64_t>(slice_end - state.cycles)};
}

SlicedEngine::Resumed SlicedEngine::load(Core& core, const Position& at, std::int64_t left,
                                         std::uint32_t address, unsigned bytes, Cycle kind) {
  step_out(core, at, left);
  return resume(core, at, core.memory().load(bytes, kind, address), false);
}

SlicedEngine::Resumed SlicedEngine::store(Core& core, const Position& at, std::int64_t left,
                                          std::uint64_t address_and_value, unsigned bytes,
                                          Cycle kind) {
  step_out(core, at, left);
  core.memory().store(bytes, kind, static_cast<std::uint32_t>(address_and_value >> 32),
                      static_cast<std::uint32_t>(address_and_value));
  return resume(core, at, 0, false);
}

SlicedEngine::Resumed SlicedEngine::call(Core& core, const Position& at, std::int64_t left,
                                         Helper helper, std::uint32_t first, std::uint32_t second) {
  step_out(core, at, left);
  core.memory().spoil_log();
  return resume(core, at, helper(core, first, second), true);
}

SlicedEngine::Resumed SlicedEngine::ask(Core& core, const Position& at, std::int64_t left,
                                        Helper helper, std::uint32_t first, std::uint32_t second) {
  step_out(core, at, left);
  core.memory().spoil_log();
  return resume(core, at, helper(core, first, second), false);
}

}  // namespace tandem
