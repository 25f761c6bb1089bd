#include "models/cpu/arm7tdmi/arm7tdmi.hpp"

#include <array>

#include "models/base/component_type.hpp"
#include "models/cpu/arm7tdmi/isa.hpp"

namespace tandem {
namespace {

const Declaration<Arm7tdmi> kArm7tdmi({
    .name = "cpu.arm7tdmi",
    .help = "An ARMv4T core, in ARM and Thumb state, with the ARM7TDMI's cycle counts.",
    .ports = {{"socket", PortKind::kCore, "Fetches, loads and stores."},
              {"irq", PortKind::kCoreInterrupt, "The normal interrupt, active high."},
              {"fiq", PortKind::kCoreInterrupt, "The fast interrupt, active high."},
              {"coprocessors", PortKind::kCoreCoprocessor, "Takes CDP, MCR, MRC, LDC and STC."}},
    .counters = Core::counters(),
    .power = core_power(32),
});

}  // namespace

Arm7tdmi::Arm7tdmi(const sc_core::sc_module_name& name, Environment environment,
                   const Settings& settings)
    : Core(name, std::move(environment), settings) {
  use(arm::Isa{});
  arm::set_cpsr(state(), arm::kIrqMasked | arm::kFiqMasked | arm::kSupervisor);
}

void Arm7tdmi::start_at(std::uint32_t entry) {
  state().location = arm::is_thumb(entry) ? entry : entry & ~3U;
}

std::uint32_t Arm7tdmi::address_of(std::uint32_t location) const {
  return arm::address_of(location);
}

StackPosition Arm7tdmi::stack() const {
  return {.pointer = state().slots[arm::kSp], .stack = arm::bank(state())};
}

CallFrame Arm7tdmi::call_frame() const {
  const auto& slots = state().slots;
  const bool from_exception =
      arm::bank(state()) != 0 && slots[arm::kLr] == slots[arm::kExceptionLink];
  return {
      .return_address = from_exception ? slots[arm::kExceptionReturn] : address_of(slots[arm::kLr]),
      .entry = stack(),
      .from_exception = from_exception};
}

std::vector<std::pair<std::string, std::uint32_t>> Arm7tdmi::registers() const {
  static constexpr std::array kNames{"r0", "r1", "r2",  "r3",  "r4",  "r5", "r6", "r7",
                                     "r8", "r9", "r10", "r11", "r12", "sp", "lr"};
  auto all = named_registers(kNames);
  all.emplace_back("cpsr", arm::cpsr(state()));
  return all;
}

void Arm7tdmi::write_named(std::size_t index, std::uint32_t value) {
  constexpr std::size_t kPcIndex = 15;
  constexpr unsigned kThumbBit = 5;
  if (index < kPcIndex) {
    state().slots[index] = value;
  } else if (index == kPcIndex) {
    start_at(address_of(value) | (arm::is_thumb(state().location) ? 1 : 0));
  } else {
    arm::set_cpsr(state(), value);
    start_at(pc() | (value >> kThumbBit & 1));
  }
}

std::uint32_t Arm7tdmi::accepted_lines() const {
  const std::uint32_t control = state().slots[arm::kControl];
  return ((control & arm::kIrqMasked) == 0 ? kIrqLine : 0) |
         ((control & arm::kFiqMasked) == 0 ? kFiqLine : 0);
}

void Arm7tdmi::take_interrupt(std::uint32_t lines) {
  enter((lines & kFiqLine) != 0 ? arm::Exception::kFiq : arm::Exception::kIrq);
}

void Arm7tdmi::deliver(const Trap& trap) {
  switch (trap.cause) {
    case Trap::Cause::kFetch: enter(arm::Exception::kPrefetchAbort); break;
    case Trap::Cause::kLoad:
    case Trap::Cause::kStore: enter(arm::Exception::kDataAbort); break;
    default: enter(arm::Exception::kUndefinedInstruction); break;
  }
}

void Arm7tdmi::enter(arm::Exception exception) {
  state().cycles += arm::timing::kDiscardedFetch;
  engine().enter(arm::raise(state(), exception));
}

}  // namespace tandem
