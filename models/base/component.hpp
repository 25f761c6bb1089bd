#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <systemc>
#include <utility>
#include <vector>

#include "models/base/clock.hpp"

namespace tandem {

class Activity;

bool print_to_standard_output(std::string_view text, const sc_core::sc_time& time);

/// What a component takes from the chip around it.
struct Environment {
  Clock clock;
  std::uint64_t seed = 0;
  /// Receives what the firmware prints, with the time since cycle 0 at which it does, and says
  /// whether it wants more.
  std::function<bool(std::string_view, const sc_core::sc_time&)> print = print_to_standard_output;
  /// Hears what the component does from cycle `first` up to `end`, for the timeline. `what` must
  /// last as long as the component.
  std::function<void(std::string_view what, std::uint64_t first, std::uint64_t end)> note =
      [](auto...) {};
  /// Null unless power is modelled.
  Activity* activity = nullptr;
};

/// A figure that a component reports at the end of a run.
struct Counter {
  std::string_view name;
  std::string_view help;
};
/// A component with an area reports it under this name, in gate equivalents. Its help gives the
/// basis.
constexpr std::string_view kAreaCounter = "area_ge";
using Counts = std::vector<std::pair<Counter, std::uint64_t>>;

/// The base of every model. A model keeps all that changes, deadlines included, in members that
/// `save` copies, and never on a thread's stack.
class Component : public sc_core::sc_module {
 public:
  const Clock& clock() const { return environment_.clock; }

  Activity* activity() const { return environment_.activity; }

  /// A model that works only when it is looked at does so now, up to the present cycle.
  virtual void catch_up() {}
  virtual Counts counts() { return {}; }
  /// What its user should know after `counts`, as words that follow its name.
  virtual std::optional<std::string> warning() const { return std::nullopt; }
  /// The same once the firmware has halted, `asleep` or in a loop, perhaps waiting for this model.
  virtual std::optional<std::string> warning_after_halt(bool /*asleep*/) const { return warning(); }

  /// Throws Error, with the component's name, unless the model overrides it.
  virtual std::any save();
  /// Returns to a state that `save` gave when the clock's `elapsed` read `time`.
  void restore(const std::any& state, const sc_core::sc_time& time);

 protected:
  Component(const sc_core::sc_module_name& name, Environment environment);

  const Environment& environment() const { return environment_; }

  /// Takes over a saved state and re-arms the events that follow from it.
  virtual void load(const std::any& state);

 private:
  [[noreturn]] void refuse_snapshot() const;

  Environment environment_;
};

}  // namespace tandem
