#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/base/activity.hpp"
#include "models/base/component_type.hpp"
#include "models/base/interrupt_source.hpp"
#include "models/crypto/pk/design.hpp"

namespace tandem::pk {

enum class Arithmetic : std::uint8_t { kHost, kStepped };

/// A public-key unit on the bus: the registers around a Design.
///
/// A command is worked out when it starts, and the model then only waits for the cycle at which the
/// hardware would finish. A long one is worked out anew, twice as far, whenever time has caught up.
class FrontEnd : public InterruptSource, public Upsettable {
 public:
  struct Settings {
    Arithmetic arithmetic = Arithmetic::kHost;
    Peripheral::Settings registers{};

    void declare(ParameterBinder& binder);
  };

  /// All that is declared about one type. It must outlive its models.
  struct Type {
    explicit Type(Kind of_design);
    ComponentType declared() const;

    Kind kind;
    Register command;
    Counter datapath_area;
    SourceType datapath_source;
  };

  std::vector<Part> parts() const override;
  void upset(Upset upset) override;

  void catch_up() override { advance_to(clock().cycle()); }
  Counts counts() override;
  std::optional<std::string> warning() const override;
  std::optional<std::string> warning_after_halt(bool asleep) const override;
  std::any save() override { return state_; }

 protected:
  FrontEnd(const sc_core::sc_module_name& name, Environment environment, const Settings& settings,
           const Type& type, std::unique_ptr<Design> design);

 private:
  struct Outcome {
    Storage storage;
    /// Unless it `ends`, the command is only known to run beyond this.
    std::uint64_t end = 0;
    bool ends = false;
    Tally tally{};
  };
  struct Running {
    Command command;
    std::string_view name;
    std::uint64_t start;
    std::shared_ptr<const Outcome> outcome{};
    /// The first cycle whose energy has not been reported.
    std::uint64_t traced = start;
    std::shared_ptr<const Window> window{};
  };
  struct State {
    /// While a command runs, as it was at the start.
    Storage storage{};
    /// Their parts are Places.
    std::vector<Upset> upsets{};
    std::uint64_t now = 0;
    std::uint32_t command = 0;
    std::uint32_t status = 0;  ///< DONE, ERROR and CAUSE.
    std::uint32_t control = 0;
    std::optional<Running> running{};
    Tally tally{};
    std::optional<std::string> first_refusal{};
  };

  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;

  void attach_facts();
  /// Attaches a register that the running command depends on.
  void attach_guarded(const Register& declared, Behaviour behaviour);
  void attach_numbers(const Register& declared, Place first, unsigned count);

  void write_command(const Write& write);
  void write_status(const Write& write);
  void report(const Refusal& refusal);
  void start(const Command& command);
  /// Throws Refusal.
  void check(const Command& command) const;
  std::shared_ptr<const Outcome> work_out(const Running& running, std::uint64_t horizon,
                                          const Run::Tracing* tracing);
  /// Works it out until it has ended, or is known to run beyond `cycle`.
  void look_past(Running& running, std::uint64_t cycle);
  void trace_to(std::uint64_t cycle);
  void finish(const Running& running);

  /// Each with its Place.
  std::vector<std::pair<Part, Place>> placed_parts() const;

  const Type& type_;
  std::unique_ptr<Design> design_;
  Shape shape_;
  bool stepped_;
  State state_;
  Source registers_source_;
  Source datapath_source_;
  Source work_source_;
};

/// The model of a design: `Accelerator<savas::Savas>`.
template <class Datapath>
class Accelerator final : public FrontEnd {
 public:
  struct Settings {
    typename Datapath::Settings design{};
    FrontEnd::Settings front_end{};

    void declare(ParameterBinder& binder) {
      design.declare(binder);
      front_end.declare(binder);
    }
  };

  Accelerator(const sc_core::sc_module_name& name, Environment environment,
              const Settings& settings)
      : FrontEnd(name, std::move(environment), settings.front_end, type(),
                 std::make_unique<Datapath>(checked(settings).design)) {}

  static const Type& type() {
    static const Type type(Datapath::kind());
    return type;
  }
};

/// A constant of this type makes a design known to configs.
template <class Datapath>
struct Offer : Declaration<Accelerator<Datapath>> {
  Offer() : Declaration<Accelerator<Datapath>>(Accelerator<Datapath>::type().declared()) {}
};

}  // namespace tandem::pk
