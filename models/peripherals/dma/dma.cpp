#include "models/peripherals/dma/dma.hpp"

#include <algorithm>

#include "models/base/component_type.hpp"

namespace tandem {
namespace {

constexpr Counter kBytesCopied{"bytes", "Bytes copied."};
constexpr Counter kBusyCycles{"busy_cycles", "Cycles in which it was BUSY."};

const Declaration<Dma> kDma({
    .name = "peripheral.dma",
    .help = "A DMA controller with one channel. From the cycle after START, it reads and writes by "
            "turns, and asks for the bus anew for each access.",
    .ports = {{"socket", PortKind::kTarget, "The registers."},
              {"transfers", PortKind::kInitiator, "Reaches every target that has no owner."},
              {"irq", PortKind::kInterruptOutput, "High while DONE and INTERRUPT are set."}},
    .registers = {&Dma::kSource, &Dma::kDestination, &Dma::kLength, &Dma::kControl, &Dma::kStatus},
    .counters = {kBytesCopied, kBusyCycles, Initiator::kStallCycles},
});

}  // namespace

Dma::Dma(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
    : InterruptSource(name, std::move(environment), 0x100, settings) {
  attach(kSource, setting(state_.source));
  attach(kDestination, setting(state_.destination));
  attach(kLength, setting(state_.length));
  attach(kControl, {.read = [this](std::uint32_t) { return state_.control; },
                    .write = [this](const Write& write) { write_control(write); }});
  attach(kStatus,
         {.read = [this](std::uint32_t) { return state_.status | kBusy.of(busy() ? 1 : 0); },
          .write = [this](const Write& write) { state_.status &= ~write.value; }});

  if (activity() != nullptr) routes_.emplace(*activity());

  SC_THREAD(live);
  set_stack_size(std::size_t{16} << 20);  // A listener to its accesses runs on this stack.
  thread_ = sc_core::sc_get_current_process_handle();
  SC_METHOD(restart);
  sensitive << restart_;
  dont_initialize();
}

Peripheral::Behaviour Dma::setting(std::uint32_t& storage) {
  return {.read = [&storage](std::uint32_t) { return storage; },
          .write =
              [this, &storage](const Write& write) {
                if (!busy()) storage = write.onto(storage);
              }};
}

void Dma::write_control(const Write& write) {
  if (busy()) return;
  state_.control = write.onto(state_.control) & ~kStart.mask();
  if (kStart.in(write.value) == 0) return;
  state_.status = 0;
  state_.failed =
      width() > 4 || (state_.source | state_.destination | state_.length) % width() != 0;
  state_.step = state_.failed || state_.length == 0 ? Step::kFinish : Step::kRead;
  state_.started = state_.now;
  state_.due = state_.now + 1;
  on_waking();
  started_.notify(sc_core::SC_ZERO_TIME);
}

void Dma::live() {
  for (;;) {
    advance_to(clock().cycle());
    if (!busy() || (limit_ && state_.now >= *limit_)) {
      went_idle.notify();
      wait(started_);
    } else if (state_.due > state_.now) {
      wait(clock().until(state_.due));
    } else {
      copy_step();
    }
  }
}

void Dma::copy_step() {
  const bool reading = state_.step == Step::kRead;
  state_.failed = !(reading ? access(tlm::TLM_READ_COMMAND, state_.source)
                            : access(tlm::TLM_WRITE_COMMAND, state_.destination));
  if (!reading && !state_.failed) {
    if (kFixedSource.in(state_.control) == 0) state_.source += width();
    if (kFixedDestination.in(state_.control) == 0) state_.destination += width();
    state_.length -= width();
    state_.bytes += width();
  }
  state_.step = reading ? Step::kWrite : Step::kRead;
  if (state_.failed || state_.length == 0) {
    state_.step = Step::kFinish;
    changed(sc_core::SC_ZERO_TIME);
  }
}

bool Dma::access(tlm::tlm_command command, std::uint32_t address) {
  tlm::tlm_generic_payload payload;
  AccessExtension extension;
  const ScopedExtension lent(payload, extension);
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(&state_.word));
  payload.set_data_length(width());
  payload.set_streaming_width(width());
  if (routes_ && payload.is_write()) extension.replaced = 0;
  sc_core::sc_time delay;
  transfers->b_transport(payload, delay);

  const AccessSpan span = extension.span(clock(), state_.due, width(), delay);
  state_.stall_cycles += span.start - state_.due;
  environment().note("stalled", state_.due, span.start);
  state_.due = span.start + span.cycles;
  environment().note("copying", span.start, state_.due);
  if (payload.is_response_error()) return false;
  if (routes_) {
    routes_->report(span.start, {.writing = payload.is_write(),
                                 .bytes = width(),
                                 .address = address,
                                 .value = state_.word,
                                 .old = extension.replaced.value_or(0)});
  }
  announce({.is_write = payload.is_write(),
            .address = address,
            .bytes = width(),
            .value = state_.word & ~0U >> (32 - 8 * width()),
            .end = state_.due},
           watches_);
  return true;
}

void Dma::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  if (state_.step != Step::kFinish || state_.now < state_.due) return;
  state_.step = Step::kIdle;
  state_.status = kDone.mask() | kError.of(state_.failed ? 1 : 0);
  state_.busy_cycles += state_.due - state_.started;
}

bool Dma::dormant() const {
  return !busy() || (state_.step == Step::kFinish && clock().cycle() >= state_.due);
}

Steady Dma::quiet() { return dormant() ? std::nullopt : Steady(clock().until(state_.due)); }

bool Dma::interrupting() const {
  return kInterrupt.in(state_.control) != 0 && kDone.in(state_.status) != 0;
}

std::optional<std::uint64_t> Dma::deadline() const {
  // Before the last access, `quiet` stands in for the end, which is not yet known.
  const bool will = state_.step == Step::kFinish && kInterrupt.in(state_.control) != 0;
  return will ? std::optional(state_.due) : std::nullopt;
}

std::optional<SteadyRead> Dma::steady_read(std::uint64_t /*offset*/) {
  // While it copies, each poll takes the bus from it, and so moves its end.
  return busy() ? std::nullopt : std::optional(SteadyRead{});
}

Counts Dma::counts() {
  advance_to(clock().cycle());
  return {{kBytesCopied, state_.bytes},
          {kBusyCycles, state_.busy_cycles + (busy() ? state_.now - state_.started : 0)},
          {kStallCycles,
           state_.stall_cycles + (busy() ? state_.now - std::min(state_.now, state_.due) : 0)}};
}

void Dma::load(const std::any& state) {
  state_ = std::any_cast<const State&>(state);
  if (busy()) on_waking();
  // An access that has not been granted has had no effect, so the thread can ask again.
  restart_.notify(sc_core::SC_ZERO_TIME);
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
