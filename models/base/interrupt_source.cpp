#include "models/base/interrupt_source.hpp"

namespace tandem {

InterruptSource::InterruptSource(const sc_core::sc_module_name& name, Environment environment,
                                 std::uint64_t size, const Settings& settings)
    : Peripheral(name, std::move(environment), size, settings) {
  SC_METHOD(update);
  sensitive << update_;
}

void InterruptSource::changed(const sc_core::sc_time& delay) {
  // Most accesses leave a low line with nothing ahead, and need not wake the kernel.
  if (raised_ || interrupting() || deadline()) {
    update_.notify(delay);
  } else {
    update_.cancel();  // To a core without forecasts, one left over would put off a halt.
  }
}

void InterruptSource::update() {
  advance_to(clock().cycle());
  raised_ = interrupting();
  irq.drive();
  if (const Steady delay = steady(); delay && irq.size() != 0) update_.notify(*delay);
}

Steady InterruptSource::steady() const {
  const auto cycle = deadline();
  return cycle ? Steady(clock().until(*cycle)) : std::nullopt;
}

Steady InterruptSource::forecast() const {
  Steady disturbed = untouched();
  if (disturbed && reaction_cycles() != 0)
    disturbed = clock().until(clock().cycle(*disturbed) + reaction_cycles());
  return shorter(steady(), disturbed);
}

}  // namespace tandem
