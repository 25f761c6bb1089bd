#pragma once

#include <cstdint>
#include <optional>

#include "models/base/interrupt_line.hpp"
#include "models/base/peripheral.hpp"

namespace tandem {

/// A peripheral with an interrupt line. The line, and the one event that wakes the model, are
/// derived from its state.
class InterruptSource : public Peripheral {
 public:
  InterruptOutput irq{"irq", [this] { return interrupting(); }, [this] { return forecast(); }};

 protected:
  InterruptSource(const sc_core::sc_module_name& name, Environment environment, std::uint64_t size,
                  const Settings& settings);

  virtual bool interrupting() const = 0;
  /// The cycle at which `interrupting` will change by itself. Cores run ahead only up to it, and
  /// a chip with none ahead has halted, so give none that would change nothing.
  virtual std::optional<std::uint64_t> deadline() const = 0;

  /// The fewest cycles from an access to a change of `interrupting`, as things stand. A core runs
  /// that far ahead of the others that could make the access.
  virtual std::uint64_t reaction_cycles() const { return 0; }

  /// A model's `load` calls it too.
  void changed(const sc_core::sc_time& delay) final;

 private:
  SC_HAS_PROCESS(InterruptSource);
  void update();
  Steady steady() const;
  Steady forecast() const;

  sc_core::sc_event update_;
  /// What the line was last driven to.
  bool raised_ = false;
};

}  // namespace tandem
