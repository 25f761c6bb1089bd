#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "models/base/component_type.hpp"
#include "models/base/interrupt_source.hpp"
#include "models/crypto/ecc/registers.hpp"
#include "models/crypto/ecc/sequencer.hpp"
#include "models/crypto/ecc/tracer.hpp"

namespace tandem::ecc {

enum class Arithmetic : std::uint8_t { kHost, kStepped };

/// A GF(2^m) coprocessor on the bus: the registers and the sequencer around somebody's datapath.
///
/// A command is worked out when it starts, and the model then only waits for the cycle at which the
/// hardware would finish. If the datapath is stepped, as it is for power, a copy of the sequencer
/// works it out, and the sequencer itself follows as time passes.
class Processor : public InterruptSource {
 public:
  struct Settings {
    /// In the text form. Its commands take the place of the built-in ones.
    std::string program{};
    Arithmetic arithmetic = Arithmetic::kHost;
    Peripheral::Settings registers{};

    void declare(ParameterBinder& binder);
  };

  /// Completes the declaration of a type, which has what is its own.
  static ComponentType declared(ComponentType own);

  void catch_up() override { advance_to(clock().cycle()); }
  Counts counts() override;
  std::optional<std::string> warning() const override;
  std::optional<std::string> warning_after_halt(bool asleep) const override;
  std::any save() override;

 protected:
  struct Hardware {
    std::unique_ptr<Multiplier> multiplier;
    const SourceType& multiplier_source;
    /// The most that switch in a cycle.
    unsigned multiplier_bits;
    unsigned max_degree;
    unsigned operands;
    std::pair<Counter, std::uint64_t> area;
  };

  struct Refusal {
    Mistake mistake;
    std::string explanation;
  };

  Processor(const sc_core::sc_module_name& name, Environment environment, const Settings& settings,
            Hardware hardware);

  virtual Timing timing(unsigned degree) const = 0;
  /// Whether the hardware can work in the field that the host has selected.
  virtual std::optional<Refusal> check_field(const Storage& storage) const = 0;

  Storage& storage() { return state_.sequencer.storage; }
  /// For one with more operands than OPERANDS shows.
  void attach_bank() { attach_guarded(kBank, stored_in(state_.bank)); }

 private:
  struct Running {
    const Command* command;
    std::uint64_t start;
    /// As far as it has been worked out.
    Work work{};
    bool ends = false;

    std::uint64_t horizon() const { return start + work.cycles; }
  };

  struct State {
    Sequencer sequencer{};
    /// While the sequencer itself is stepped.
    std::optional<Sequencer> ahead{};
    std::uint64_t now = 0;
    std::uint32_t command = 0;
    std::uint32_t status = 0;  ///< All but BUSY.
    std::uint32_t control = 0;
    std::uint32_t bank = 0;
    std::optional<Running> running{};
    std::uint64_t commands = 0;
    Work total{};
    std::optional<std::string> first_refusal{};
    bool ran_own_command = false;
  };
  struct Saved;

  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;

  /// Attaches a register that the running command depends on.
  void attach_guarded(const Register& declared, Behaviour behaviour);
  void attach_element(const Register& declared, math::Polynomial& element);
  void attach_operands();

  void write_command(const Write& write);
  void write_status(const Write& write);
  void report(const Refusal& refusal);
  const Command* find(std::uint32_t operation) const;
  std::optional<Refusal> check(std::uint32_t command) const;

  void start(std::uint32_t command);
  /// Works out more of the running command, which need not end.
  void look_ahead(Running& running);
  void step_to(std::uint64_t cycle);
  void finish(const Work& work);

  Hardware hardware_;
  Commands own_commands_;
  bool stepped_;
  State state_;
  std::optional<Tracer> tracer_;
};

}  // namespace tandem::ecc
