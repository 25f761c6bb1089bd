#include "models/peripherals/mailbox/mailbox.hpp"

#include <algorithm>

#include "models/base/component_type.hpp"

namespace tandem {
namespace {

constexpr Counter kWords{"words", "Words sent."};
constexpr std::uint32_t kTopByte = 0xFF00'0000;

const Declaration<Mailbox> kMailbox({
    .name = "peripheral.mailbox",
    .help = "A queue of words from one core to another. Use one for each direction.",
    .ports = {{"socket", PortKind::kTarget, "The registers."},
              {"irq", PortKind::kInterruptOutput, "High while READY."}},
    .registers = {&Mailbox::kData, &Mailbox::kStatus},
    .counters = {kWords},
});

}  // namespace

void Mailbox::Settings::declare(ParameterBinder& binder) {
  binder.bind(depth, {.name = "depth",
                      .help = "The words that it holds, those on their way included.",
                      .minimum = 1,
                      .maximum = 4096});
  binder.bind(latency, {.name = "latency",
                        .unit = Unit::kCycles,
                        .help = "From the write of a word to its arrival.",
                        .minimum = 1,
                        .maximum = 1'000'000});
  registers.declare(binder);
}

Mailbox::Mailbox(const sc_core::sc_module_name& name, Environment environment,
                 const Settings& settings)
    : InterruptSource(name, std::move(environment), 0x100, checked(settings).registers),
      depth_(settings.depth),
      latency_(settings.latency) {
  attach(
      kData,
      {.read = [this](std::uint32_t) { return interrupting() ? state_.letters.front().word : 0; },
       .write = [this](const Write& write) { send(write); },
       .after_read = [this](const Read& read) { take(read); }});
  attach(kStatus, {.read =
                       [this](std::uint32_t) {
                         return kReady.of(interrupting() ? 1 : 0) | kFull.of(full() ? 1 : 0) |
                                kError.of(state_.error ? 1 : 0);
                       },
                   .write =
                       [this](const Write& write) {
                         if (kError.in(write.value) != 0) state_.error = false;
                       }});
}

void Mailbox::send(const Write& write) {
  state_.draft = write.onto(state_.draft);
  if ((write.mask & kTopByte) == 0) return;
  if (full()) {
    state_.error = true;
    return;
  }
  state_.letters.push_back({.word = state_.draft, .arrival = state_.now + latency_});
  ++state_.sent;
}

void Mailbox::take(const Read& read) {
  if ((read.mask & kTopByte) == 0) return;
  if (interrupting()) {
    state_.letters.pop_front();
  } else {
    state_.error = true;
  }
}

void Mailbox::advance_to(std::uint64_t cycle) { state_.now = std::max(state_.now, cycle); }

bool Mailbox::interrupting() const {
  return !state_.letters.empty() && state_.letters.front().arrival <= state_.now;
}

std::optional<std::uint64_t> Mailbox::deadline() const {
  if (state_.letters.empty() || interrupting()) return std::nullopt;
  return state_.letters.front().arrival;
}

std::uint64_t Mailbox::reaction_cycles() const { return interrupting() ? 0 : latency_; }

std::optional<SteadyRead> Mailbox::steady_read(std::uint64_t offset) {
  if (offset != kStatus.offset) return std::nullopt;
  return steady_until(deadline());
}

Counts Mailbox::counts() { return {{kWords, state_.sent}}; }

void Mailbox::load(const std::any& state) {
  state_ = std::any_cast<const State&>(state);
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
