#include "models/peripherals/interrupt_controller/interrupt_controller.hpp"

#include <bit>

#include "models/base/component_type.hpp"

namespace tandem {
namespace {

const Declaration<InterruptController> kInterruptController({
    .name = "peripheral.intc",
    .help = "An interrupt controller for 32 level-sensitive lines. An interrupt is cleared at its "
            "source.",
    .ports = {{"socket", PortKind::kTarget, "The registers."},
              {"lines", PortKind::kInterruptInputs,
               "Line n comes from the component whose irq is n."},
              {"irq", PortKind::kCoreInterrupt, "High while IRQ_PENDING is not zero."},
              {"fiq", PortKind::kCoreInterrupt, "High while FIQ_PENDING is not zero."}},
    .registers = {&InterruptController::kRaw, &InterruptController::kEnable,
                  &InterruptController::kFast, &InterruptController::kIrqPending,
                  &InterruptController::kFiqPending},
});

}  // namespace

InterruptController::InterruptController(const sc_core::sc_module_name& name,
                                         Environment environment, const Settings& settings)
    : Peripheral(name, std::move(environment), 0x100, settings) {
  attach(kRaw, {.read = [this](std::uint32_t) { return raised(~0U); }});
  attach(kEnable, stored_in(state_.enable));
  attach(kFast, stored_in(state_.fast));
  attach(kIrqPending, {.read = [this](std::uint32_t) { return raised(normal()); }});
  attach(kFiqPending, {.read = [this](std::uint32_t) { return raised(fast()); }});

  SC_METHOD(update);
  sensitive << changed_;
  for (InterruptInput& line : lines) sensitive << line;
}

void InterruptController::update() {
  irq.drive();
  fiq.drive();
}

std::uint32_t InterruptController::raised(std::uint32_t among) const {
  std::uint32_t high = 0;
  for (; among != 0; among &= among - 1) {
    const int line = std::countr_zero(among);
    if (lines[line].level()) high |= 1U << line;
  }
  return high;
}

Steady InterruptController::steady(std::uint32_t among) const {
  Steady shortest = untouched();
  for (; among != 0; among &= among - 1)
    shortest = shorter(shortest, lines[std::countr_zero(among)].steady());
  return shortest;
}

std::optional<SteadyRead> InterruptController::steady_read(std::uint64_t offset) {
  const std::uint32_t shown = offset == kRaw.offset ? ~0U : state_.enable;
  const Steady time = steady(shown);
  return time ? SteadyRead{.until = clock().elapsed() + *time} : SteadyRead{};
}

void InterruptController::load(const std::any& state) {
  state_ = std::any_cast<const State&>(state);
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
