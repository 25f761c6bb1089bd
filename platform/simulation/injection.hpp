#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "models/base/upset.hpp"
#include "models/cpu/engine/core.hpp"
#include "platform/config/injections.hpp"

namespace tandem {

class Memory;
class Simulation;

/// Bits of a chip that a fault can strike.
struct InjectionTarget {
  /// Of the main core, by its place among `Core::registers`.
  struct CoreRegister {
    std::size_t index;
  };
  /// On a core's bus, or in its internal RAM.
  struct Bytes {
    Core* core;
    bool is_internal;
    std::uint32_t address;
  };
  struct Datapath {
    Upsettable* model;
    const Clock* clock;
    std::size_t part;
  };

  /// A skip has none.
  std::variant<std::monostate, CoreRegister, Bytes, Datapath> place{};
  std::uint64_t bits = 0;
};

/// A fault whose target has been found on the chip.
struct Injection {
  struct Cell {
    Memory* memory;
    std::uint64_t offset;
    std::uint8_t mask;
  };

  /// Of the main core.
  std::uint64_t cycle = 0;
  InjectionKind kind = InjectionKind::kFlip;
  InjectionTarget target{};
  std::vector<unsigned> bits{};
  /// The same, if they are stuck in a RAM or ROM, which then keeps them so at no cost to the run.
  std::vector<Cell> cells{};

  bool is_in_a_datapath() const {
    return std::holds_alternative<InjectionTarget::Datapath>(target.place);
  }
};

/// Both blame what they are given. `fault` is what `read_injection` gave.
InjectionTarget find_injection_target(Simulation& simulation, const Json& name);
Injection find_injection(Simulation& simulation, const Json& fault);

/// The main core's, by names that no variable has.
std::vector<std::string> register_targets(Simulation& simulation);

}  // namespace tandem
