#include "platform/simulation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "models/base/error.hpp"
#include "models/bus/bus.hpp"
#include "models/scripted/scripted_unit.hpp"
#include "platform/config/catalogue.hpp"
#include "platform/config/numbers.hpp"

namespace tandem {
namespace {

using sc_core::sc_time;

/// A few milliseconds of the host's time, or a fraction of a second if every cycle needs the
/// kernel.
constexpr std::uint64_t kCyclesInAWhile = 1 << 21;
constexpr unsigned kMostStepsToASnapshot = 100'000;

bool waits_for_a_target(const Chip& chip) {
  return std::ranges::any_of(chip.components(), [](const auto& component) {
    const auto* bus = dynamic_cast<const Bus*>(component.get());
    return bus != nullptr && bus->waits_for_a_target();
  });
}

/// All kernels share it, and a core reads it whenever it starts or resumes.
void set_quantum(const Config& config) {
  tlm::tlm_global_quantum::instance().set(sc_time::from_value(config.quantum_picoseconds));
}

/// The order of an object's members does not matter, nor how a number is written.
std::uint32_t checksum(const Json& value) {
  boost::crc_32_type crc;
  const std::string text = value.key + '=' + usual_spelling(value.text);
  crc.process_bytes(text.data(), text.size());
  std::uint32_t sum = 0;
  for (const Json& child : value.children)
    sum = (value.is(Json::Kind::kArray) ? 31 * sum : sum) + checksum(child);
  return crc.checksum() + sum;
}

template <class Visit>
void each_scripted_unit(const Config& config, const Chip& chip, Visit visit) {
  if (config.catalogue->plugins().empty()) return;
  for (const auto& component : chip.components()) {
    if (auto* unit = dynamic_cast<ScriptedUnit*>(component.get())) visit(*unit);
  }
}

}  // namespace

Simulation::Simulation(Config config, Options options) : config_(std::move(config)) {
  const Kernel::Use use(kernel_);
  const auto print = [this](std::size_t printer, std::string_view text, const sc_time& time) {
    // A core that has waited for the bus is a tick behind the kernel.
    const std::uint64_t present = std::max<std::uint64_t>(core().clock().elapsed().value(), 1) - 1;
    if (Meter* meter = chip_->meter()) meter->send(text, time);
    return console_.add(text, time.value(), printer, present);
  };
  if (options.keep_timeline) timeline_.emplace();
  const auto connect = [&](std::size_t place, Environment& environment) {
    environment.print = std::bind_front(print, place);
    if (!timeline_) return;
    environment.note = [this, place](std::string_view what, std::uint64_t first,
                                     std::uint64_t end) {
      timeline_->add(place, Timeline::Lane::kWork, {what, first, end});
    };
  };
  chip_ = &kernel_.adopt(std::make_unique<Chip>("chip", config_, connect));
  each_scripted_unit(config_, *chip_, [this](ScriptedUnit& unit) {
    unit.on_failure = [this] { core().run_until(0); };
  });
  set_limit(config_.limit_picoseconds);
  set_quantum(config_);
  // Ends elaboration, which debug transport needs. The other cores wait for this one.
  core().run_until(0);
  Kernel::run();
  if (options.load_firmware && bare_core() == nullptr) load_firmware();
}

void Simulation::set_limit(std::uint64_t picoseconds) {
  const Kernel::Use use(kernel_);
  limit_picoseconds_ = picoseconds;
  for (Initiator* initiator : chip_->initiators())
    initiator->stop_at(sc_time::from_value(picoseconds));
  core().run_until(0);
}

std::uint64_t Simulation::limit_of(const Core& core) const {
  return core.clock().cycles_covering(sc_time::from_value(limit_picoseconds_));
}

void Simulation::reset(const Json& inputs) {
  const Kernel::Use use(kernel_);
  require_firmware();
  const auto restore_for = [this](const Json& all) {
    // Else the difference of two traces would be free of noise.
    if (Meter* meter = chip_->meter()) {
      std::uint32_t variant = 0;
      for (const Json& input : all.children) variant += checksum(input);
      meter->vary_noise(variant);
    }
    restore(at_reset_);
  };
  if (inputs.children.empty()) return restore_for(*at_reset_.inputs);
  Json merged = *at_reset_.inputs;
  for (const Json& input : read_inputs(inputs).children) merged.set(input.key, input);
  std::vector<Program::Inputs> encoded = encode(merged);
  restore_for(merged);
  set_inputs(std::move(merged), std::move(encoded));
}

bool Simulation::run_until(std::uint64_t cycle) {
  while (next_injection() < cycle) {
    if (!run(next_injection(), std::nullopt)) return false;
  }
  return run(cycle, std::nullopt);
}

bool Simulation::run_a_while(std::optional<std::uint64_t> until) {
  const std::uint64_t soon = core().state().cycles + kCyclesInAWhile;
  // The kernel needs a bound of its own, as others may keep the core waiting for the bus.
  return run(std::min(soon, until.value_or(soon)), 2 * kCyclesInAWhile);
}

bool Simulation::has_ended() const {
  const Core& main = core();
  return main.is_parked() && (main.state().stop || main.state().cycles >= limit_of(main) ||
                              main.failed_follower() != nullptr);
}

bool Simulation::run(std::uint64_t cycle, std::optional<std::uint64_t> most_cycles) {
  Kernel::refuse_nesting();
  const Kernel::Use use(kernel_);
  require_firmware();
  const std::uint64_t limit = limit_of(core());
  // The limit stops a core only between instructions, so a target has a second more to answer.
  const std::uint64_t overdue = limit + core().clock().hertz();
  const sc_time long_after = core().clock().duration(overdue);
  // Kernel time only grows, over all the runs of a platform.
  if (sc_core::sc_max_time() - sc_core::sc_time_stamp() <
      long_after + sc_time::from_value(config_.limit_picoseconds)) {
    throw Error(
        "this platform has used up the kernel's 213 days of simulated time; make a new one");
  }
  set_quantum(config_);
  strike_if_parked();
  core().run_until(std::min({cycle, limit, next_injection()}));
  Kernel::run(core().clock().duration(std::min(most_cycles.value_or(overdue), overdue)));
  if (!core().is_parked() && waits_for_a_target(*chip_) &&
      (!sc_core::sc_pending_activity() || core().clock().elapsed() >= long_after))
    throw Error("a target waits in an access and never answers; look at its model's wait()");
  if (Meter* meter = chip_->meter(); meter != nullptr && core().is_parked())
    meter->read(has_ended());
  strike_if_parked();
  // A model that works only when it is looked at must not save it all for the end of a long run.
  if (core().is_parked() && core().state().cycles >= cycle && !has_ended()) {
    for (const auto& component : chip_->components()) component->catch_up();
  }
  each_scripted_unit(config_, *chip_, std::mem_fn(&ScriptedUnit::rethrow));
  return !has_ended();
}

void Simulation::inject(Injection fault) {
  Kernel::refuse_nesting();
  const Kernel::Use use(kernel_);
  injector_.add(std::move(fault), *chip_);
  strike_if_parked();
}

void Simulation::strike_if_parked() {
  if (!injector_.is_empty() && core().is_parked()) injector_.strike(programs_.front());
}

Simulation::Snapshot Simulation::snapshot() {
  const Kernel::Use use(kernel_);
  require_firmware();
  for (unsigned steps = 0;; ++steps) {
    const auto busy = std::ranges::find_if(chip_->cores(), [this](const CoreView& view) {
      return &view.core == &core() ? !view.core.is_parked() : !view.core.between_instructions();
    });
    const bool cores_are_ready = busy == chip_->cores().end();
    if (cores_are_ready && !waits_for_a_target(*chip_)) break;
    if (steps == kMostStepsToASnapshot || !run_until(core().state().cycles + 1)) {
      throw Error(fmt::format(
          "{}, so the platform cannot be saved; save it earlier",
          cores_are_ready
              ? "a target is in the middle of an access"
              : fmt::format(R"("{}" is in the middle of an instruction)", busy->config.name())));
    }
  }
  Snapshot saved{.cycle = core().state().cycles,
                 .components = {},
                 .programs = {},
                 .inputs = inputs_,
                 .console = console_,
                 .limit_picoseconds = limit_picoseconds_,
                 .injector = injector_};
  for (const auto& component : chip_->components()) saved.components.push_back(component->save());
  for (const Program& program : programs_) saved.programs.push_back(program.save());
  if (Meter* meter = chip_->meter()) saved.power = meter->save();
  return saved;
}

void Simulation::restore(const Snapshot& snapshot) {
  Kernel::refuse_nesting();
  const Kernel::Use use(kernel_);
  const sc_time time = core().clock().duration(snapshot.cycle);
  for (std::size_t index = 0; index < snapshot.components.size(); ++index)
    chip_->components()[index]->restore(snapshot.components[index], time);
  for (std::size_t index = 0; index < programs_.size(); ++index)
    programs_[index].restore(snapshot.programs[index]);
  if (snapshot.power) chip_->meter()->restore(*snapshot.power);
  inputs_ = snapshot.inputs;
  console_ = snapshot.console;
  injector_ = snapshot.injector;
  if (limit_picoseconds_ != snapshot.limit_picoseconds) set_limit(snapshot.limit_picoseconds);
  if (timeline_) timeline_->clear();
  set_quantum(config_);
  core().run_until(0);
  Kernel::settle();
}

void Simulation::listen_to_power(SampleSink sink, const std::vector<Json>& regions, bool detail) {
  Kernel::refuse_nesting();
  const Kernel::Use use(kernel_);
  if (chip_->meter() == nullptr)
    throw Error(R"(this platform makes no power traces; set "energy" to true)");
  Meter::Listening listening{.sink = std::move(sink), .detail = detail};
  for (const Json& name : regions) {
    const auto region = std::ranges::find(regions_, name.text, &Region::name);
    if (region == regions_.end())
      name.refuse(fmt::format(R"({} is not measured; add it to "regions")", name.shown()));
    listening.within.push_back(region->program->regions().account(region->index));
  }
  listen_to_power(std::move(listening));
}

void Simulation::listen_to_power(Meter::Listening listening) {
  const Kernel::Use use(kernel_);
  const bool was_followed = core().activity()->is_followed();
  chip_->meter()->listen(std::move(listening));
  if (core().activity()->is_followed() == was_followed) return;
  for (const CoreView& view : chip_->cores()) view.core.forget_code();
}

std::vector<std::uint8_t> Simulation::peek(std::uint32_t address, std::size_t size) {
  const Kernel::Use use(kernel_);
  std::vector<std::uint8_t> bytes(size);
  bytes.resize(core().memory().peek(address, bytes));
  return bytes;
}

}  // namespace tandem
