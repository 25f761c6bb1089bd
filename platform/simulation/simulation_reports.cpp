// What a Simulation says of its chip and of a run.
#include <algorithm>
#include <array>

#include "platform/simulation/fault.hpp"
#include "platform/simulation/power_reports.hpp"
#include "platform/simulation/simulation.hpp"

namespace tandem {
namespace {

Json name_of(const ComponentConfig* component) {
  return component != nullptr ? Json::string(component->name()) : Json{};
}

Json describe_entry(const MapEntry& mapped) {
  static constexpr std::array kKinds{"ram", "rom", "registers"};
  const ComponentConfig& config = *mapped.placement.config;
  const auto irq = config.number("irq");
  Json entry = Json::object();
  entry.set("name", Json::string(config.name()));
  entry.set("type", Json::string(config.type->name));
  entry.set("kind", Json::string(kKinds.at(static_cast<std::size_t>(mapped.kind))));
  entry.set("base", Json::address(mapped.base));
  entry.set("size", Json::integer(mapped.size));
  entry.set("irq", irq ? Json::integer(*irq) : Json{});
  entry.set("owner", name_of(mapped.placement.owner));
  entry.set("bridge", name_of(mapped.placement.bridge));
  entry.set("clock_hz", Json::integer(mapped.placement.clock_hertz));
  return entry;
}

bool has_failed(const Program& program) {
  const std::optional<Stop>& stop = program.view().core.state().stop;
  return stop && stop->is_failure();
}

std::optional<std::string> warning_of(const Component& component, const CoreState& main_core) {
  const bool halted = main_core.stop && main_core.stop->reason == Stop::Reason::kHalt;
  return halted ? component.warning_after_halt(main_core.asleep) : component.warning();
}

}  // namespace

Json Simulation::describe() const {
  Json description = Json::object();
  description.set("clock_hz", Json::integer(config_.clock_hertz));
  Json& cores = description.set("cores", Json::object());
  for (const CoreView& view : chip_->cores()) {
    cores.set(view.config.name(), Json::object())
        .set("clock_hz", Json::integer(view.core.clock().hertz()));
  }
  Json& map = description.set("memory_map", Json::array());
  for (const MapEntry& mapped : chip_->memory_map()) map.children.push_back(describe_entry(mapped));
  if (const Meter* meter = chip_->meter())
    description.set("power", describe_power(*meter, *chip_, config_));
  description.set("config", config_.resolved);
  return description;
}

const Program& Simulation::deciding_program() const {
  // Another core's failure is the likely cause of whatever the main one did next.
  const auto failed = has_ended() ? std::find_if(programs_.begin() + 1, programs_.end(), has_failed)
                                  : programs_.end();
  return failed != programs_.end() ? *failed : programs_.front();
}

void Simulation::report_stop(Json& result) const {
  static constexpr std::array kReasons{"exit", "halt", "fault"};
  const Program& program = deciding_program();
  const std::optional<Stop>& stop = program.view().core.state().stop;
  const char* const unstopped = has_ended() ? "limit" : "paused";
  result.set("stop",
             Json::string(stop ? kReasons.at(static_cast<std::size_t>(stop->reason)) : unstopped));
  if (&program != &programs_.front()) result.set("stopped_by", name_of(&program.view().config));
  result.set("exit_code",
             stop && stop->reason == Stop::Reason::kExit ? Json::integer(stop->exit_code) : Json{});
  if (stop && stop->reason == Stop::Reason::kFault) {
    Json& fault = result.set("fault", describe_fault(*stop, program.view(), program.image()));
    if (stop->trap.cause == Trap::Cause::kBrownOut) report_brown_out(*chip_->meter(), fault);
  }
  if (stop && stop->reason != Stop::Reason::kHalt) return;
  Json& positions = result.set("stopped_at", Json::object());
  for (const Program& each : programs_)
    positions.set(each.view().config.name(),
                  describe_position(each.view().core.pc(), each.image()));
}

void Simulation::report_outputs(Json& result) const {
  Json values = Json::object();
  Json unmet = Json::object();
  for (const auto& [name, variable, expected] : outputs_) {
    const std::vector<std::uint8_t> found = variable.read();
    values.set(name, variable.decode(found));
    if (!expected || found == *expected) continue;
    // Both in the form of an output, so that they can be compared by eye.
    Json& entry = unmet.set(name, Json::object());
    entry.set("expected", variable.decode(*expected));
    entry.set("found", variable.decode(found));
  }
  result.set("outputs", std::move(values));
  if (!unmet.children.empty()) result.set("unmet", std::move(unmet));
}

std::string Simulation::console() const {
  const Kernel::Use use(kernel_);
  return console_.text();
}

std::vector<Simulation::Track> Simulation::tracks() const {
  using Lane = Timeline::Lane;
  const Kernel::Use use(kernel_);
  if (!timeline_) return {};
  Timeline timeline = *timeline_;
  // What is still going on has not been noted yet.
  for (const Region& region : regions_) {
    if (const auto& call = region.program->regions().save()[region.index].open)
      timeline.add(place_of(*region.program), Lane::kRegions,
                   {region.name, call->start, ~std::uint64_t{0}});
  }
  sc_core::sc_time known_until = sc_core::sc_max_time();
  if (const auto& filled = timeline_->filled_at())
    known_until = chip_->components()[filled->first]->clock().duration(filled->second);
  std::vector<Track> all;
  for (std::size_t place = 0; place < config_.components.size(); ++place) {
    Component& component = *chip_->components()[place];
    const auto add = [&](std::string_view kind, Timeline::Spans spans) {
      all.push_back({component.basename(), kind, component.clock().hertz(), std::move(spans)});
    };
    const std::uint64_t known = component.clock().cycles_covering(known_until);
    const auto is_busy = [](const Counter& counter) { return counter.name == "busy_cycles"; };
    if (const auto* core = dynamic_cast<const Core*>(&component)) {
      const std::uint64_t end = std::min(known, core->present_state().cycles);
      std::string_view waiting = core->state().asleep ? doing::kAsleep : doing::kPolling;
      if (!core->state().idle()) waiting = doing::kStalled;
      timeline.add(place, Lane::kWork, {waiting, core->state().cycles, end});
      add("core", timeline.of_core(place, end));
      if (auto calls = timeline.of(place, Lane::kRegions, end); !calls.empty())
        add("regions", std::move(calls));
    } else if (std::ranges::any_of(config_.components[place].type->counters, is_busy)) {
      add("unit", timeline.of(place, Lane::kWork, std::min(known, component.clock().cycle())));
    }
  }
  return all;
}

Json Simulation::result() {
  const Kernel::Use use(kernel_);
  require_firmware();
  Json result = Json::object();
  report_stop(result);
  if (const std::uint64_t restarts = programs_.front().restarts(); restarts != 0)
    result.set("restarts", Json::integer(restarts));
  const Meter* meter = chip_->meter();
  const std::uint64_t cycles = core().state().cycles;
  const double stalled =
      meter != nullptr ? meter->stalled_seconds({core().clock().hertz(), cycles}) : 0;
  result.set("time_s", Json::real(core().clock().seconds(cycles) + stalled));
  result.set("console", Json::string(console_.text()));
  if (console_.truncated()) result.set("console_truncated", Json::boolean(true));

  std::uint64_t area = 0;
  double energy = 0;
  Json components = Json::object();
  Json warnings = Json::object();
  for (const auto& component : chip_->components()) {
    Json counts = Json::object();
    for (const auto& [counter, count] : component->counts()) {
      counts.set(counter.name, Json::integer(count));
      if (counter.name == kAreaCounter) area += count;
    }
    if (meter != nullptr) {
      report_power(*meter, *component, counts);
      energy += meter->energy_of(*component);
    }
    if (const auto warning = warning_of(*component, core().state()))
      warnings.set(component->basename(), Json::string(*warning));
    if (!counts.children.empty()) components.set(component->basename(), std::move(counts));
  }
  result.set(kAreaCounter, Json::integer(area));
  if (meter != nullptr) {
    result.set("energy_j", Json::real(energy));
    // So that a sweep can rank it with the others.
    if (!meter->supply().is_a_circuit())
      components.find(meter->supply().basename())->set("drawn_j", Json::real(energy));
  }
  result.set("components", std::move(components));
  if (!warnings.children.empty()) result.set("warnings", std::move(warnings));
  Json& regions = result.set("regions", Json::object());
  for (const Region& region : regions_)
    regions.set(region.name, region.program->report_region(region.index));
  if (config_.profile) {
    Json& profile = result.set("profile", Json::object());
    for (const Program& program : programs_) program.report_profile(profile);
  }
  report_outputs(result);
  // The rest of the config is the same for every run, and is in the description.
  result.set("config", Json::object()).set("inputs", *inputs_);
  return result;
}

}  // namespace tandem
