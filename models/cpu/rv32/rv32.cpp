#include "models/cpu/rv32/rv32.hpp"

#include <array>

#include "models/base/component_type.hpp"
#include "models/cpu/rv32/isa.hpp"
#include "models/cpu/rv32/machine_mode.hpp"

namespace tandem {

using namespace rv32;

namespace {

const Declaration<Rv32> kRv32({
    .name = "cpu.rv32",
    .help = "A 32-bit RISC-V core with machine mode. By default it has the cycles of Ibex with two "
            "stages and the fast multiplier.",
    .ports = {{"socket", PortKind::kCore, "Fetches, loads and stores."},
              {"irq", PortKind::kCoreInterrupt, "The machine external interrupt, 11; active high."},
              {"fiq", PortKind::kCoreInterrupt, "Interrupt 16, which comes first; active high."},
              {"coprocessors", PortKind::kCoreCoprocessor, "Takes custom-0 and custom-1."}},
    .counters = Core::counters(),
    .power = core_power(32),
});

}  // namespace

void Rv32::Settings::declare(ParameterBinder& binder) {
  binder.bind(isa, {.name = "isa",
                    .unit = Unit::kText,
                    .help = "The extensions, as for -march. Zicsr and Zifencei are always there."});
  binder.bind(hart_id, {.name = "hart_id",
                        .help = "What mhartid reads, so that cores can share an image.",
                        .maximum = 0xFFFF'FFFF});
  core.declare(binder);
  timing.declare(binder);
}

Rv32::Rv32(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
    : Core(name, std::move(environment), checked(settings).core),
      extensions_(parse_extensions(settings.isa)),
      trap_cycles_(settings.timing.trap) {
  const Isa isa{.extensions = extensions_, .timing = settings.timing};
  use(isa);
  state().slots[kMisa] = misa(isa.extensions);
  state().slots[kMhartid] = settings.hart_id;
}

StackPosition Rv32::stack() const { return {.pointer = state().slots[kSp], .stack = 0}; }

CallFrame Rv32::call_frame() const {
  const auto& slots = state().slots;
  const bool from_trap = pc() + 1 == slots[kTrapHandler];
  // A handler returns to an instruction that was interrupted, and past an ECALL.
  const std::uint32_t resumed = slots[kMepc] + (slots[kMcause] == kEnvironmentCall ? 4 : 0);
  return {.return_address = from_trap ? resumed : slots[kRa],
          .entry = stack(),
          .from_exception = from_trap};
}

std::vector<std::pair<std::string, std::uint32_t>> Rv32::registers() const {
  static constexpr std::array kNames{"zero", "ra", "sp",  "gp",  "tp", "t0", "t1", "t2",
                                     "s0",   "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
                                     "a6",   "a7", "s2",  "s3",  "s4", "s5", "s6", "s7",
                                     "s8",   "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
  return named_registers(kNames);
}

void Rv32::write_named(std::size_t index, std::uint32_t value) {
  constexpr std::size_t kPcIndex = 32;
  if (index == kPcIndex) {
    start_at(value);
  } else if (index != 0) {
    state().slots[index] = value;
  }
}

std::uint32_t Rv32::waking_lines() const {
  const std::uint32_t enabled = state().slots[kMie];
  return ((enabled >> kExternalInterrupt & 1) != 0 ? kIrqLine : 0) |
         ((enabled >> kFastInterrupt & 1) != 0 ? kFiqLine : 0);
}

std::uint32_t Rv32::accepted_lines() const {
  return (state().slots[kStatus] & kInterruptsEnabled) != 0 ? waking_lines() : 0;
}

void Rv32::take_interrupt(std::uint32_t lines) {
  enter(kInterrupt | ((lines & kFiqLine) != 0 ? kFastInterrupt : kExternalInterrupt), 0);
}

void Rv32::deliver(const Trap& trap) {
  const bool misaligned = trap.refusal == Trap::Refusal::kMisaligned;
  switch (trap.cause) {
    case Trap::Cause::kFetch:
      enter(misaligned ? kFetchMisaligned : kFetchFault, trap.address);
      break;
    case Trap::Cause::kLoad: enter(misaligned ? kLoadMisaligned : kLoadFault, trap.address); break;
    case Trap::Cause::kStore:
      enter(misaligned ? kStoreMisaligned : kStoreFault, trap.address);
      break;
    case Trap::Cause::kUndefinedInstruction:
      enter(kIllegalInstruction, state().slots[kIllegalBits]);
      break;
    default: enter(kBreakpoint, trap.address); break;
  }
}

void Rv32::enter(std::uint32_t cause, std::uint32_t value) {
  state().cycles += trap_cycles_;
  engine().enter(raise(state(), cause, value));
}

}  // namespace tandem
