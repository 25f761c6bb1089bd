// Finds what the config names in the cores' firmware: regions, replaced functions, variables and
// the targets of faults.

#include <fmt/format.h>

#include <algorithm>

#include "models/crypto/function/function_accelerator.hpp"
#include "platform/config/suggest.hpp"
#include "platform/simulation/functions.hpp"
#include "platform/simulation/loader.hpp"
#include "platform/simulation/simulation.hpp"

namespace tandem {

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
  for (const Json& fault : config_.resolved.find(kInject)->children)
    injector_.add(find_injection(*this, fault), *chip_);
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

}  // namespace tandem
