#pragma once

#include <cstdint>
#include <optional>

#include "models/base/interrupt_source.hpp"
#include "models/crypto/okada/registers.hpp"
#include "models/crypto/okada/sequencer.hpp"
#include "models/crypto/okada/tracer.hpp"

namespace tandem {

/// A GF(2^m) coprocessor on the bus. A command is worked out when it starts, and the model then
/// only waits for the cycle at which the hardware would finish. If power is modelled, a copy
/// of the sequencer works it out, and the sequencer itself is stepped as time passes.
class Okada : public InterruptSource {
 public:
  struct Settings {
    okada::Design design{};
    std::uint32_t max_degree = okada::kHighestDegree;
    Peripheral::Settings registers{};

    void declare(ParameterBinder& binder);
  };

  Okada(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

  Counts counts() override;
  std::any save() override { return state_; }

 private:
  struct Running {
    std::uint64_t start;
    okada::Work work;

    std::uint64_t finish() const { return start + work.cycles; }
  };

  struct State {
    okada::Sequencer sequencer;
    std::uint64_t now = 0;
    std::uint32_t command = 0;
    std::uint32_t status = 0;  ///< All but BUSY.
    std::uint32_t control = 0;
    std::optional<Running> running{};
    std::uint64_t commands = 0;
    okada::Work total{};
  };

  void load(const std::any& state) override;
  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;

  /// Attaches a register that the running command depends on.
  void attach_guarded(const Register& declared, Behaviour behaviour);
  void attach_element(const Register& declared, math::Polynomial& element);
  void attach_operands();

  void write_command(const Write& write);
  void write_status(const Write& write);
  okada::Mistake check(std::uint32_t command) const;
  void start(std::uint32_t command);
  /// All that the program which has just been started will do.
  okada::Work foresee();
  void trace_to(std::uint64_t cycle);
  void report(okada::Mistake mistake);
  okada::Storage& storage() { return state_.sequencer.storage; }

  std::uint32_t max_degree_;
  std::uint64_t area_;
  State state_;
  std::optional<okada::Tracer> tracer_;
};

}  // namespace tandem
