#include "platform/simulation/chip.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "models/base/error.hpp"
#include "models/base/interrupt_source.hpp"
#include "models/bus/bridge.hpp"
#include "models/bus/bus.hpp"
#include "models/memory/memory.hpp"
#include "models/peripherals/interrupt_controller/interrupt_controller.hpp"

namespace tandem {
namespace {

/// Each core reserves tens of MiB of the host's address space.
constexpr std::size_t kMostInitiators = 8;

MapEntry::Kind kind_of(const Target& target) {
  const auto* memory = dynamic_cast<const Memory*>(&target);
  if (memory == nullptr) return MapEntry::Kind::kRegisters;
  return memory->writable() ? MapEntry::Kind::kRam : MapEntry::Kind::kRom;
}

/// A plug-in may declare a port that its class does not have.
template <class Base>
void require_base(const Component& model, const ComponentConfig& config, PortKind kind,
                  std::string_view base) {
  if (!config.type->has(kind) || dynamic_cast<const Base*>(&model) != nullptr) return;
  const auto port = std::ranges::find(config.type->ports, kind, &Port::kind);
  config.written.refuse(fmt::format(R"({} declares the port "{}", so derive its class from {})",
                                    config.type->name, port->name, base));
}

bool reaches(const ComponentConfig& core, const Placement& target) {
  return target.owner == nullptr || target.owner == &core;
}

}  // namespace

Chip::Chip(const sc_core::sc_module_name& name, const Config& config, const Connect& connect)
    : sc_module(name), config_(config), placements_(place_components(config)) {
  make_components(connect);
  Bus& bus = only_bus();
  attach_initiators(bus);
  map_targets(bus);
  gather_cores();
  attach_coprocessors();
  introduce_initiators();
  wire_interrupts();
  if (!activities_.empty()) meter_power();

  // No component's name starts with an underscore, so this and the lines cannot clash with one.
  sc_core::sc_spawn_options on_parking;
  on_parking.spawn_method();
  on_parking.dont_initialize();
  on_parking.set_sensitivity(&cores_.front().core.parked());
  sc_core::sc_spawn([] { sc_core::sc_pause(); }, "_pause", &on_parking);
}

void Chip::make_components(const Connect& connect) {
  // Only a circuit can stall the chip or brown out.
  const bool is_metered = config_.energy || !config_.supply().type->has(PortKind::kIdealSupply);
  for (const Placement& placement : placements_) {
    const ComponentConfig& each = *placement.config;
    Environment environment{.clock = Clock(placement.clock_hertz), .seed = config_.seed};
    if (is_metered) environment.activity = &activities_.emplace_back(each.type->power, each.power);
    connect(components_.size(), environment);
    components_.push_back(each.create(environment));
    const Component& made = *components_.back();
    require_base<Target>(made, each, PortKind::kTarget, "Target");
    require_base<InterruptSource>(made, each, PortKind::kInterruptOutput, "InterruptSource");
  }
}

void Chip::meter_power() {
  Activity* const bus = only_bus().activity();
  std::vector<Component*> all;
  for (const ComponentConfig& config : config_.components) {
    all.push_back(&model<Component>(config));
    auto* initiator = dynamic_cast<Initiator*>(all.back());
    if (initiator == nullptr || initiator->routes() == nullptr) continue;
    std::vector<Routes::Destination> destinations;
    for (const MapEntry& entry : memory_map_) {
      if (!reaches(config, entry.placement)) continue;
      destinations.push_back({.base = entry.base,
                              .size = entry.size,
                              .bus = entry.placement.owner == nullptr ? bus : nullptr,
                              .target = model<Component>(*entry.placement.config).activity()});
    }
    initiator->routes()->connect(std::move(destinations));
  }
  Core& core = cores_.front().core;
  try {
    meter_ =
        std::make_unique<Meter>("_meter", std::move(all), model<Supply>(config_.supply()), core,
                                Meter::Settings{.probe = config_.probe, .seed = config_.seed});
  } catch (const ParameterError& error) {
    const Json* given = config_.resolved.find("probe");
    given->find(error.parameter)->refuse(error.problem);
  } catch (const Error& error) {
    config_.main_core().written.refuse(error.what());
  }
  meter_->on_brown_out = [&core] { core.fail(Trap::Cause::kBrownOut); };
}

std::vector<const Placement*> Chip::with_port(PortKind kind) const {
  std::vector<const Placement*> found;
  for (const Placement& placement : placements_) {
    if (placement.config->type->has(kind)) found.push_back(&placement);
  }
  return found;
}

Bus& Chip::only_bus() const {
  const auto buses = with_port(PortKind::kInterconnect);
  if (buses.size() > 1) {
    buses[1]->config->written.refuse(fmt::format(
        R"(a chip has one bus, and "{}" is one already; remove either, or use a "bus.bridge")",
        buses[0]->config->name()));
  }
  return model<Bus>(*buses.front()->config);
}

void Chip::attach_initiators(Bus& bus) {
  for (const ComponentConfig& config : config_.components) {
    if (!config.type->has(PortKind::kCore) && !config.type->has(PortKind::kInitiator)) continue;
    if (initiators_.size() == kMostInitiators) {
      config.written.refuse(fmt::format(
          "a chip may have at most {} cores and DMA controllers; remove some", kMostInitiators));
    }
    initiators_.push_back(&model<Initiator>(config));
    bus.attach(*initiators_.back(), static_cast<unsigned>(config.number("priority").value_or(0)));
  }
}

void Chip::map_targets(Bus& bus) {
  for (const Placement* placement : with_port(PortKind::kTarget)) {
    const ComponentConfig& config = *placement->config;
    auto& target = model<Target>(config);
    const std::uint64_t base = config.number("base").value_or(0);
    check_extent(*placement, target.size(), config_);
    Bus::TargetSocket& socket = placement->bridge != nullptr
                                    ? model<Bridge>(*placement->bridge).lane_to(target.socket)
                                    : target.socket;
    try {
      bus.map(socket, config.name(), base, target.size(),
              placement->owner != nullptr ? &model<Initiator>(*placement->owner) : nullptr);
    } catch (const AddressMap::Overlap& overlap) {
      const ComponentConfig* other =
          &*std::ranges::find(config_.components, overlap.other, &ComponentConfig::name);
      const bool owners_would_do = placement->owner != nullptr && !other->values.contains("owner");
      refuse_parameters(
          {{&config, "base"}, {&config, "size"}, {other, "base"}, {other, "size"}},
          overlap.what() + (owners_would_do
                                ? fmt::format(R"(, or give "{}" an "owner" too)", overlap.other)
                                : ""));
    }
    memory_map_.push_back(
        {.placement = *placement, .kind = kind_of(target), .base = base, .size = target.size()});
  }
  for (const Placement* placement : with_port(PortKind::kFunction)) {
    auto& target = model<Target>(*placement->config);
    bus.map(target.socket, hidden_address(placement - placements_.data()), target.size());
  }
  std::ranges::sort(memory_map_, {}, [](const MapEntry& entry) {
    return std::pair(entry.base, entry.placement.config);
  });
}

void Chip::gather_cores() {
  for (const Placement* placement : with_port(PortKind::kCore)) {
    const ComponentConfig& config = *placement->config;
    CoreView view{.core = model<Core>(config), .config = config, .memory_map = memory_map_};
    view.core.translate(config_.translation);
    std::erase_if(view.memory_map,
                  [&](const MapEntry& entry) { return !reaches(config, entry.placement); });
    if (config.name() == kMainCore) {
      cores_.push_front(std::move(view));
    } else {
      cores_.push_back(std::move(view));
    }
  }
}

void Chip::attach_coprocessors() {
  std::map<const ComponentConfig*, const ComponentConfig*> taken;
  for (const Placement* unit : with_port(PortKind::kCoprocessor)) {
    if (unit->owner == nullptr || !unit->owner->type->has(PortKind::kCoreCoprocessor)) continue;
    if (const ComponentConfig* other = std::exchange(taken[unit->owner], unit->config)) {
      refuse_parameters(
          {{unit->config, "owner"}, {other, "owner"}},
          fmt::format(
              R"("{}" and "{}" would both take the coprocessor instructions of "{}"; remove either's "owner", and use it over the bus)",
              unit->config->name(), other->name(), unit->owner->name()));
    }
    model<Core>(*unit->owner).coprocessors.bind(model<Coprocessor>(*unit->config));
  }
}

void Chip::introduce_initiators() {
  Core& leader = cores_.front().core;
  for (Initiator* other : initiators_) {
    if (other == &leader) continue;
    leader.heed(*other);
    if (auto* core = dynamic_cast<Core*>(other)) core->follow(leader);
  }
  for (const CoreView& view : cores_) {
    std::vector<Initiator*> others = initiators_;
    std::erase(others, &view.core);
    view.core.share_chip_with(std::move(others));
  }
  if (initiators_.size() == 1) return;
  for (const Placement* placement : with_port(PortKind::kTarget)) {
    auto* peripheral = dynamic_cast<Peripheral*>(&model<Target>(*placement->config));
    if (peripheral == nullptr) continue;
    // What a core owns, only that core and the peripheral's own transfers can change.
    std::vector<Initiator*> others = initiators_;
    if (placement->owner != nullptr) {
      std::erase_if(others,
                    [=](Initiator* each) { return each != dynamic_cast<Initiator*>(peripheral); });
    }
    peripheral->untouched = [this, others] { return quiet(others); };
  }
}

Steady Chip::quiet(const std::vector<Initiator*>& initiators) {
  // An idle core asks in turn who may wake it. Whoever that is acts sooner, and is counted here.
  if (std::exchange(asking_, true)) return std::nullopt;
  Steady shortest;
  for (Initiator* initiator : initiators) shortest = shorter(shortest, initiator->quiet());
  asking_ = false;
  return shortest;
}

const Placement* Chip::controller_of(const ComponentConfig& core) const {
  const Placement* found = nullptr;
  for (const Placement* controller : with_port(PortKind::kInterruptInputs)) {
    if ((controller->owner != nullptr ? controller->owner : &config_.main_core()) != &core)
      continue;
    if (found != nullptr) {
      controller->config->written.refuse(fmt::format(
          R"(a core has one interrupt controller, and "{}" has "{}" already; remove either, or )"
          R"(give it another core as its "owner")",
          core.name(), found->config->name()));
    }
    found = controller;
  }
  return found;
}

void Chip::wire_interrupts() {
  std::map<const Placement*, InterruptLine*> driven;
  for (const CoreView& view : cores_) {
    InterruptLine& irq = new_line();
    InterruptLine& fiq = new_line();
    view.core.irq.bind(irq);
    view.core.fiq.bind(fiq);
    const Placement* placement = controller_of(view.config);
    if (placement == nullptr) {
      irq.forecast = fiq.forecast = [] { return Steady(); };
      continue;
    }
    auto& controller = model<InterruptController>(*placement->config);
    controller.irq.bind(irq);
    controller.fiq.bind(fiq);

    std::map<std::uint64_t, const ComponentConfig*> drivers;
    for (const Placement* source : with_port(PortKind::kInterruptOutput)) {
      const auto number = source->config->number("irq");
      if (!number || !reaches(view.config, *source)) continue;
      if (const ComponentConfig* other = std::exchange(drivers[*number], source->config)) {
        refuse_parameters({{source->config, "irq"}, {other, "irq"}},
                          fmt::format(R"("{}" and "{}" both drive line {}; choose a free one)",
                                      source->config->name(), other->name(), *number));
      }
      InterruptLine*& line = driven[source];
      if (line == nullptr) model<InterruptSource>(*source->config).irq.bind(*(line = &new_line()));
      controller.lines[*number].bind(*line);
    }
  }
  for (const Placement* source : with_port(PortKind::kInterruptOutput)) {
    if (!source->config->number("irq") || driven.contains(source)) continue;
    refuse_parameters(
        {{source->config, "irq"}},
        fmt::format(R"({} has no interrupt controller; add a "peripheral.intc", or remove this)",
                    source->owner != nullptr ? '"' + source->owner->name() + '"' : "the chip"));
  }
}

InterruptLine& Chip::new_line() {
  return lines_.emplace_back(sc_core::sc_gen_unique_name("_line"));
}

}  // namespace tandem
