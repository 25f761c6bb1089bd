#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <systemc>
#include <vector>

#include "models/power/meter.hpp"
#include "platform/config/config.hpp"
#include "platform/simulation/core_view.hpp"

namespace tandem {

class Bus;

/// A config's components, made and wired. It pauses the kernel whenever its main core parks.
class Chip : public sc_core::sc_module {
 public:
  /// Connects the environment of the component at this place to the platform.
  using Connect = std::function<void(std::size_t, Environment&)>;

  /// `config` must outlive it. Throws Error.
  Chip(const sc_core::sc_module_name& name, const Config& config, const Connect& connect);

  /// Where an accelerator.function takes its transfers: beyond the addresses that firmware has.
  static std::uint64_t hidden_address(std::size_t place) {
    return (std::uint64_t{1} << 32) + 4 * place;
  }

  /// The main one first.
  const std::deque<CoreView>& cores() const { return cores_; }
  /// In the config's order.
  const std::vector<std::unique_ptr<Component>>& components() const { return components_; }
  const std::vector<Initiator*>& initiators() const { return initiators_; }
  /// Null unless power is modelled.
  Meter* meter() const { return meter_.get(); }
  /// By address, whoever owns them.
  const std::vector<MapEntry>& memory_map() const { return memory_map_; }

 private:
  template <class Model>
  Model& model(const ComponentConfig& config) const {
    return dynamic_cast<Model&>(*components_[&config - config_.components.data()]);
  }
  std::vector<const Placement*> with_port(PortKind kind) const;

  Bus& only_bus() const;
  void attach_initiators(Bus& bus);
  void map_targets(Bus& bus);
  void gather_cores();
  void attach_coprocessors();
  void introduce_initiators();
  void make_components(const Connect& connect);
  void meter_power();
  Steady quiet(const std::vector<Initiator*>& initiators);
  void wire_interrupts();
  /// Null if it has none.
  const Placement* controller_of(const ComponentConfig& core) const;
  InterruptLine& new_line();

  const Config& config_;
  std::vector<Placement> placements_;
  std::deque<InterruptLine> lines_;
  std::deque<Activity> activities_;
  std::vector<std::unique_ptr<Component>> components_;
  std::vector<Initiator*> initiators_;
  std::vector<MapEntry> memory_map_;
  std::deque<CoreView> cores_;
  std::unique_ptr<Meter> meter_;
  bool asking_ = false;
};

}  // namespace tandem
