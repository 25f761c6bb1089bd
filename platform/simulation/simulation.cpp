#include "platform/simulation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "models/base/error.hpp"
#include "models/bus/bus.hpp"
#include "models/crypto/function/function_accelerator.hpp"
#include "models/scripted/scripted_unit.hpp"
#include "platform/config/catalogue.hpp"
#include "platform/config/numbers.hpp"
#include "platform/config/suggest.hpp"
#include "platform/simulation/functions.hpp"
#include "platform/simulation/loader.hpp"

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

const ComponentConfig* Simulation::bare_core() const {
  for (const CoreView& view : chip_->cores()) {
    if (!view.config.values.contains("firmware")) return &view.config;
  }
  return nullptr;
}

void Simulation::require_firmware() const {
  const ComponentConfig* bare = bare_core();
  if (bare == nullptr) return;
  // A type from elsewhere than the rest of the core has replaced another, and its firmware.
  const Json& type = *bare->written.find("type");
  const bool retyped = type.place->source != bare->written.place->source;
  (retyped ? type : bare->written)
      .refuse(fmt::format(
          R"(the core has no firmware{}; give {}FILE, or set its "firmware")",
          retyped ? ", as a new type drops that of the old one" : "",
          bare->name() == kMainCore ? "--firmware " : "--set " + bare->name() + ".firmware="));
}

void Simulation::load_firmware() {
  for (const CoreView& view : chip_->cores()) programs_.emplace_back(view, chip_->meter());
  for (const Program& first : programs_) {
    for (const Program& second : programs_) {
      if (&first == &second) break;
      refuse_clash(first.image(), first.view(), second.image(), second.view());
    }
  }
  find_regions();
  find_replacements();
  if (config_.profile) {
    for (Program& program : programs_) program.profile(*config_.resolved.find("profile"));
  }
  find_outputs();
  const Json& inputs = *config_.resolved.find("inputs");
  set_inputs(inputs, encode(inputs));
  at_reset_ = snapshot();
}

void Simulation::find_regions() {
  for (const Json& name : config_.resolved.find("regions")->children) {
    const auto [program, function] = split(name.text, name);
    program.measure(function, name);
    const auto index = std::ranges::count(regions_, &program, &Region::program);
    regions_.push_back(
        {.name = name.text, .program = &program, .index = static_cast<std::size_t>(index)});
  }
  if (!timeline_) return;
  for (Program& program : programs_) {
    std::vector<std::string_view> names;
    for (const Region& region : regions_) {
      if (region.program == &program) names.emplace_back(region.name);
    }
    program.regions().on_close = [this, names, place = place_of(program)](
                                     std::size_t index, std::uint64_t first, std::uint64_t end) {
      timeline_->add(place, Timeline::Lane::kRegions, {names[index], first, end});
    };
  }
}

void Simulation::find_replacements() {
  for (std::size_t place = 0; place < config_.components.size(); ++place) {
    auto* accelerator = dynamic_cast<FunctionAccelerator*>(chip_->components()[place].get());
    if (accelerator == nullptr) continue;
    if (accelerator->settings().cycles >
        accelerator->clock().cycles_covering(sc_time::from_value(config_.limit_picoseconds)))
      refuse_parameters({{&config_.components[place], "cycles"}},
                        R"(one call would outlast the "limit"; shorten it, or raise that)");
    const Json& name = *config_.components[place].written.find("replaces");
    const auto [program, function] = split(name.text, name);
    program.replace(function, name, *accelerator, Chip::hidden_address(place),
                    limit_of(program.view().core));
  }
}

std::size_t Simulation::place_of(const Program& program) const {
  return static_cast<std::size_t>(&program.view().config - config_.components.data());
}

Program& Simulation::main_program() {
  require_firmware();
  return programs_.front();
}

std::pair<Program&, std::string_view> Simulation::split(std::string_view name,
                                                        const Json& named_by) {
  require_firmware();
  const std::size_t colon = name.find(':');
  const bool has_prefix = colon != std::string_view::npos;
  const std::string_view core = has_prefix ? name.substr(0, colon) : kMainCore;
  const std::string_view plain = has_prefix ? name.substr(colon + 1) : name;
  const auto core_of = [](const Program& program) -> const std::string& {
    return program.view().config.name();
  };
  const auto owner = std::ranges::find(programs_, core, core_of);
  std::vector<std::string> choices;
  if (owner == programs_.end()) {
    for (const Program& program : programs_) choices.push_back(core_of(program));
    named_by.refuse(fmt::format(R"(a name with a colon begins with a core's, and "{}" is none; {})",
                                core, suggest(core, choices)));
  }
  if (programs_.size() == 1 || has_name(owner->image(), plain)) return {*owner, plain};
  for (const Program& other : programs_) {
    if (has_name(other.image(), plain))
      choices.push_back(fmt::format("{}{}", other.prefix(), plain));
  }
  if (choices.empty()) return {*owner, plain};
  named_by.refuse(fmt::format(
      R"({}, the firmware of "{}", has no "{}", but another core's has; did you mean "{}"?)",
      owner->image().name(), core, plain, fmt::join(choices, R"(" or ")")));
}

void Simulation::find_outputs() {
  const auto output = [this](const std::string& name, const Json& named_by) -> Output& {
    const auto known = std::ranges::find(outputs_, name, &Output::name);
    if (known != outputs_.end()) return *known;
    const auto [program, variable] = split(name, named_by);
    return outputs_.emplace_back(
        Output{.name = name, .variable = program.variable(variable, named_by)});
  };
  for (const Json& name : config_.resolved.find("outputs")->children) output(name.text, name);
  for (const Json& value : config_.resolved.find("expect")->children) {
    Output& checked = output(value.key, value);
    checked.expected = checked.variable.encode(value);
  }
}

std::vector<Program::Inputs> Simulation::encode(const Json& inputs) {
  std::vector<Program::Inputs> encoded(programs_.size());
  for (const Json& value : inputs.children) {
    const auto [program, name] = split(value.key, value);
    const Variable variable = program.input(name, value);
    const auto owner = std::ranges::find(programs_, &program, [](Program& each) { return &each; });
    encoded[owner - programs_.begin()].emplace_back(variable, variable.encode(value));
  }
  return encoded;
}

void Simulation::set_inputs(Json inputs, std::vector<Program::Inputs> encoded) {
  inputs_ = std::make_shared<const Json>(std::move(inputs));
  for (std::size_t index = 0; index < programs_.size(); ++index)
    programs_[index].set_inputs(std::move(encoded[index]));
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

bool Simulation::run_until(std::uint64_t cycle) { return run(cycle, std::nullopt); }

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
  core().run_until(std::min(cycle, limit));
  Kernel::run(core().clock().duration(std::min(most_cycles.value_or(overdue), overdue)));
  if (!core().is_parked() && waits_for_a_target(*chip_) &&
      (!sc_core::sc_pending_activity() || core().clock().elapsed() >= long_after))
    throw Error("a target waits in an access and never answers; look at its model's wait()");
  if (Meter* meter = chip_->meter(); meter != nullptr && core().is_parked())
    meter->read(has_ended());
  // A model that works only when it is looked at must not save it all for the end of a long run.
  if (core().is_parked() && core().state().cycles >= cycle && !has_ended()) {
    for (const auto& component : chip_->components()) component->catch_up();
  }
  each_scripted_unit(config_, *chip_, std::mem_fn(&ScriptedUnit::rethrow));
  return !has_ended();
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
                 .limit_picoseconds = limit_picoseconds_};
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
