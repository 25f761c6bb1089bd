#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "models/base/component.hpp"
#include "models/base/instruction_set.hpp"
#include "models/base/parameter.hpp"
#include "models/base/power_type.hpp"
#include "models/base/register.hpp"

namespace tandem {

/// What a port is for. The platform wires a component, and offers it `base`, `irq`, `firmware` and
/// the like, by these alone.
enum class PortKind : std::uint8_t {
  kTarget,           ///< Answers accesses: the model is a Target.
  kCore,             ///< Runs firmware and makes accesses: the model is a Core.
  kInitiator,        ///< Makes accesses without firmware: the model is an Initiator.
  kInterconnect,     ///< Routes accesses: the model is a Bus.
  kBridge,           ///< Passes on those in its range: the model is a Bridge.
  kFunction,         ///< Stands in for a function: the model is a FunctionAccelerator.
  kInterruptOutput,  ///< Raises one numbered interrupt: the model is an InterruptSource.
  kInterruptInputs,  ///< Gathers numbered interrupts: the model is an InterruptController.
  kCoreInterrupt,    ///< A line between the interrupt controller and a core.
  kCoreCoprocessor,  ///< A core's port for them.
  kCoprocessor,      ///< Takes its owner's instructions: the model is a Coprocessor.
  kSupply,           ///< Powers the chip: the model is a Supply.
  kIdealSupply,      ///< Beside that: the Supply is no circuit, so a run need not model power.
};

struct Port {
  std::string_view name;
  PortKind kind;
  std::string_view help;
};

/// All that is declared about a kind of component. Validation, `tandem describe`, the reference
/// pages and the firmware's register headers come from it.
struct ComponentType {
  std::string_view name;
  std::string_view help;
  std::vector<Port> ports;
  std::vector<const Register*> registers{};
  const InstructionSet* instructions = nullptr;
  std::vector<Counter> counters{};
  PowerType power{};
  std::vector<Parameter> parameters{};
  std::function<std::unique_ptr<Component>(const char*, const Environment&, const ParameterValues&)>
      create{};

  bool has(PortKind kind) const;
};

const std::map<std::string_view, ComponentType>& component_types();
void add_component_type(ComponentType type);

/// A constant of this type in a model's own source file makes the model known to configs.
template <class Model>
struct Declaration {
  explicit Declaration(ComponentType type) {
    using Settings = typename Model::Settings;
    type.parameters = parameters_of<Settings>();
    type.create = [](const char* name, const Environment& environment,
                     const ParameterValues& values) {
      return std::make_unique<Model>(name, environment, settings_from<Settings>(values));
    };
    add_component_type(std::move(type));
  }
};

}  // namespace tandem
