#include "platform/debug/trace_run.hpp"

#include <algorithm>
#include <memory>
#include <tuple>

#include "models/base/error.hpp"
#include "models/base/interrupt_source.hpp"

namespace tandem {
namespace {

/// It bounds the logs, and how late a tracer notices that it has skipped enough.
constexpr std::uint64_t kSliceCycles = 1 << 16;

struct AccessRecord {
  /// The access's last.
  std::uint64_t cycle;
  std::uint32_t address;
  std::uint32_t value;
  std::uint32_t bytes;
  std::uint32_t is_write;
};

struct LineRecord {
  std::uint64_t picoseconds;
  std::uint64_t level;
};

struct SampleRecord {
  std::uint64_t index;
  double chip;
  double pin;
  double core;
};

}  // namespace

Program& program_of(Simulation& simulation, const std::string& core) {
  for (Program& program : simulation.programs()) {
    if (program.view().config.name() == core) return program;
  }
  throw Error(core + " is no core with firmware");
}

TraceLog& TraceRun::new_log(const std::string& kind, const std::string& component) {
  return logs_[{kind, component}] = {.room = most_};
}

void TraceRun::log_instructions(const std::string& core, const TraceWindows& cycles,
                                std::uint64_t skipped) {
  Program& program = program_of(simulation_, core);
  Core& traced = program.view().core;
  tracers_.emplace_back(std::piecewise_construct, std::tuple(&traced),
                        std::forward_as_tuple(traced, program.observer(),
                                              new_log("instructions", core), cycles, skipped));
}

void TraceRun::log_accesses(const TraceWindows& picoseconds) {
  const auto use = simulation_.use();
  // An initiator copies its watches at each access.
  const auto windows = std::make_shared<const TraceWindows>(picoseconds);
  for (const auto& component : simulation_.chip().components()) {
    auto* initiator = dynamic_cast<Initiator*>(component.get());
    if (initiator == nullptr) continue;
    const auto add = [windows, &clock = component->clock(),
                      &log = new_log("accesses", component->basename())](const Access& access) {
      const std::uint64_t cycle = std::max<std::uint64_t>(access.end, 1) - 1;
      if (!windows->hold(clock.duration(cycle).value())) return;
      log.add(AccessRecord{.cycle = cycle,
                           .address = access.address,
                           .value = access.value,
                           .bytes = access.bytes,
                           .is_write = access.is_write ? 1U : 0U});
    };
    initiator->watch_accesses({{.first = 0, .last = ~0U, .listener = add}});
  }
}

void TraceRun::log_interrupts() {
  const auto use = simulation_.use();
  for (const auto& component : simulation_.chip().components()) {
    if (auto* core = dynamic_cast<Core*>(component.get())) {
      log_line("irq", *core, *core->irq[0]);
      log_line("fiq", *core, *core->fiq[0]);
    } else if (auto* source = dynamic_cast<InterruptSource*>(component.get());
               source != nullptr && source->irq.size() != 0) {
      log_line("irq", *source, *source->irq[0]);
    }
  }
}

void TraceRun::log_line(const std::string& kind, const Component& component,
                        const sc_core::sc_signal_in_if<bool>& line) {
  const auto add = [&line, &clock = component.clock(), &log = new_log(kind, component.basename())] {
    log.add(LineRecord{.picoseconds = clock.elapsed().value(), .level = line.read() ? 1U : 0U});
  };
  add();
  sc_core::sc_spawn_options on_change;
  on_change.spawn_method();
  on_change.dont_initialize();
  on_change.set_sensitivity(&line.value_changed_event());
  sc_core::sc_spawn(add, sc_core::sc_gen_unique_name("_log_line"), &on_change);
}

void TraceRun::log_power(const std::vector<Json>& regions) {
  const auto add = [&log = new_log("power", "")](std::uint64_t first, const Signals& samples) {
    for (std::size_t at = 0; at < samples.chip.size(); ++at) {
      log.add(SampleRecord{.index = first + at,
                           .chip = samples.chip[at],
                           .pin = samples.pin[at],
                           .core = samples.core[at]});
    }
  };
  simulation_.listen_to_power(add, regions, /*detail=*/false);
}

bool TraceRun::run_a_while() {
  const auto use = simulation_.use();
  const Core& main = simulation_.core();
  const std::uint64_t pause =
      std::min(main.state().cycles + kSliceCycles, simulation_.next_injection());
  for (auto& [core, tracer] : tracers_) {
    const std::uint64_t limit = core->clock().cycles_covering(
        sc_core::sc_time::from_value(simulation_.limit_picoseconds()));
    tracer.expect_pause(core == &main ? std::min(pause, limit) : limit);
  }
  if (simulation_.run_a_while(pause)) return true;
  for (auto& [core, tracer] : tracers_) tracer.finish();
  return false;
}

}  // namespace tandem
