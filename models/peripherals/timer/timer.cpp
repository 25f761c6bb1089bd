#include "models/peripherals/timer/timer.hpp"

#include <algorithm>

#include "models/base/component_type.hpp"

namespace tandem {
namespace {

const Declaration<Timer> kTimer({
    .name = "peripheral.timer",
    .help = "A 32-bit one-shot or periodic timer, and a 64-bit count of clock cycles. In REMAINING "
            "and CYCLES, a read of a word's lowest byte latches the other three for an 8-bit core.",
    .ports = {{"socket", PortKind::kTarget, "The registers."},
              {"irq", PortKind::kInterruptOutput, "High while EXPIRED and INTERRUPT are set."}},
    .registers = {&Timer::kControl, &Timer::kPeriod, &Timer::kRemaining, &Timer::kStatus,
                  &Timer::kCycles},
});

}  // namespace

Timer::Timer(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
    : InterruptSource(name, std::move(environment), 0x100, settings) {
  attach(kControl, {.read = [this](std::uint32_t) { return state_.control; },
                    .write = [this](const Write& write) { write_control(write); }});
  attach(kPeriod, stored_in(state_.period));
  attach(kRemaining, counter(state_.latches.data(), [this](std::uint32_t) {
           return running() ? static_cast<std::uint32_t>(state_.expiry - state_.now) : 0;
         }));
  attach(kStatus, {.read = [this](std::uint32_t) { return state_.status; },
                   .write = [this](const Write& write) { state_.status &= ~write.value; }});
  attach(kCycles, counter(&state_.latches[1], [this](std::uint32_t word) {
           return static_cast<std::uint32_t>(state_.now >> (32 * word));
         }));
}

Peripheral::Behaviour Timer::counter(std::uint32_t* latches,
                                     const std::function<std::uint32_t(std::uint32_t)>& count) {
  return {.read = count,
          .after_read =
              [=](const Read& read) {
                if ((read.mask & 1) != 0) latches[read.index] = count(read.index);
              },
          .latched = [=](std::uint32_t word) { return latches[word]; }};
}

void Timer::write_control(const Write& write) {
  if (!running()) state_.expiry = state_.now + period();
  state_.control = write.onto(state_.control);
}

void Timer::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  if (!running() || state_.now < state_.expiry) return;
  state_.status |= kExpired.mask();
  if (kPeriodic.in(state_.control) != 0) {
    state_.expiry += ((state_.now - state_.expiry) / period() + 1) * period();
  } else {
    state_.control &= ~kEnable.mask();
  }
}

bool Timer::interrupting() const {
  return kInterrupt.in(state_.control) != 0 && kExpired.in(state_.status) != 0;
}

std::optional<std::uint64_t> Timer::deadline() const {
  if (!running() || kInterrupt.in(state_.control) == 0 || interrupting()) return std::nullopt;
  return state_.expiry;
}

std::optional<SteadyRead> Timer::steady_read(std::uint64_t offset) {
  if (offset != kStatus.offset && offset != kControl.offset) return std::nullopt;
  return steady_until(running() ? std::optional(state_.expiry) : std::nullopt);
}

void Timer::load(const std::any& state) {
  state_ = std::any_cast<const State&>(state);
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
