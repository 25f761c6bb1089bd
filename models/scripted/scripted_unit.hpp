#pragma once

#include <any>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/base/component_type.hpp"
#include "models/base/interrupt_source.hpp"
#include "models/base/source.hpp"

namespace tandem {

/// What a ScriptedUnit does. It knows no time: it answers an access with all that will follow.
class Script {
 public:
  /// A word of the unit takes a value, so many cycles after the access.
  struct Change {
    std::uint64_t cycle;
    std::uint32_t word;
    std::uint32_t value;
  };
  struct Plan {
    /// For so long the unit is busy. It is 0 if the unit was busy already.
    std::uint64_t cycles = 0;
    /// In the order of their cycles, of which none is later than `cycles`.
    std::vector<Change> changes;
  };

  virtual ~Script() = default;

  virtual std::vector<std::uint32_t> words_at_reset() const = 0;
  virtual std::uint64_t area_ge() const = 0;
  virtual Plan react(const std::string& reaction, std::span<const std::uint32_t> words, bool busy,
                     std::uint64_t cycle) = 0;
  virtual std::any save() = 0;
  virtual void load(const std::any& state) = 0;
};

/// Registers and an interrupt line that a Script drives. The unit plays the script's plans, so
/// time, forecasts and power need no script. Its words are the line, and then those of each
/// register.
class ScriptedUnit : public InterruptSource {
 public:
  struct Design {
    struct Storage {
      std::string name;
      std::string help;
      /// Without one, it is not on the bus.
      std::optional<std::uint32_t> offset;
      std::uint32_t bits;
      Rights rights;
      /// The reactions to an access to its highest byte, or empty.
      std::string on_write;
      std::string on_read;
    };

    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
    std::vector<Storage> registers;
    std::function<std::unique_ptr<Script>(const char*, const Clock&, const ParameterValues&)> start;
  };

  /// Its type, which keeps the design.
  static ComponentType declared(Design design);

  /// Is called when the script has thrown within the kernel, which must then pause.
  std::function<void()> on_failure = [] {};
  /// Throws that, once.
  void rethrow();

  void catch_up() override { advance_to(clock().cycle()); }
  Counts counts() override;
  std::optional<std::string> warning_after_halt(bool asleep) const override;
  std::any save() override;

 private:
  struct Layout;
  struct State {
    std::vector<std::uint32_t> words;
    std::uint64_t now = 0;
    /// The last plan that took time, from the cycle `start`, and its first change that is ahead.
    std::shared_ptr<const Script::Plan> plan = std::make_shared<Script::Plan>();
    std::uint64_t start = 0;
    std::size_t next = 0;
    /// The cycles at which that plan sets the line, and to what. The nearest is the last.
    std::vector<std::pair<std::uint64_t, bool>> line{};
    /// Of all plans, to their ends.
    std::uint64_t busy_cycles = 0;

    std::uint64_t end() const { return start + plan->cycles; }
  };
  using Saved = std::pair<State, std::any>;

  ScriptedUnit(const sc_core::sc_module_name& name, Environment environment,
               const Settings& settings, std::shared_ptr<const Layout> layout,
               std::unique_ptr<Script> script);

  void attach_storage(const Register& declared, const Design::Storage& storage,
                      std::uint32_t first_word);
  void react(const std::string& reaction);
  void begin(const std::string& reaction, Script::Plan plan, std::size_t first_ahead);
  void set_word(std::uint64_t cycle, std::uint32_t word, std::uint32_t value);

  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void load(const std::any& state) override;

  std::shared_ptr<const Layout> layout_;
  std::unique_ptr<Script> script_;
  Source switching_;
  State state_;
  std::exception_ptr failure_;
};

}  // namespace tandem
