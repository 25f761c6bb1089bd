#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "models/base/interrupt_source.hpp"
#include "models/cpu/engine/coprocessor.hpp"
#include "models/dsp/mac2424/order.hpp"
#include "models/dsp/mac2424/sequencer.hpp"
#include "models/dsp/mac2424/tracer.hpp"

namespace tandem {

/// A fixed-point DSP unit, on the bus and on one core's coprocessor port. A stored program runs
/// only when somebody looks, up to that cycle.
class Mac2424 final : public InterruptSource, public Coprocessor {
 public:
  struct Settings {
    std::uint32_t data_words = 32768;
    std::uint32_t program_words = 4096;
    Peripheral::Settings registers{};

    void declare(ParameterBinder& binder);
  };

  Mac2424(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

  Reply execute(const Request& request) override;
  QuickReply execute_quickly(std::uint32_t instruction, std::uint32_t operand) override;

  std::unique_ptr<Batch> prepare(Encoding encoding, const Host& host,
                                 std::span<const std::uint32_t> instructions) override;

  void catch_up() override { advance_to(clock().cycle()); }
  Counts counts() override;
  std::optional<std::string> warning() const override;
  std::any save() override { return state_; }

 private:
  class Run;

  struct Error {
    mac2424::Failure failure;
    std::string explanation;
  };

  struct State {
    mac2424::Sequencer sequencer;
    std::uint64_t now = 0;
    /// While BUSY.
    std::optional<std::uint64_t> started{};
    bool done = false;
    bool interrupts = false;
    std::optional<Error> error{};
    /// Gathers the bytes that a narrow host writes.
    std::uint32_t written = 0;
    std::uint32_t gotten = 0;
    std::uint32_t program_address = 0;
    /// Instructions from the host. Each takes a cycle, and the rest of a program is counted apart.
    std::uint64_t issued = 0;
    std::uint64_t program_cycles = 0;
  };

  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;

  void attach_registers();
  /// A register that acts when its highest byte is written.
  Behaviour taking(std::function<void(std::uint32_t index, std::uint32_t word)> act);
  std::uint32_t status() const;
  /// The cycle that a program which has started lasts to, at least.
  std::uint64_t busy_until() const;
  void write_control(const Write& write);
  void write_program(std::uint32_t word);
  std::uint32_t preview(std::uint32_t place);

  /// Gives what a get gets.
  std::uint32_t obey(mac2424::Order order, std::uint32_t operand);
  mac2424::Refusal issue(const mac2424::Operation& operation);
  mac2424::Refusal issue_traced(const mac2424::Operation& operation, mac2424::Tracer& tracer);
  void run_program_to(std::uint64_t cycle);
  void end_program(std::uint64_t cycle);
  void report(const mac2424::Failure& failure);
  mac2424::Operation& cached(std::uint32_t word);
  std::uint32_t& data() { return state_.sequencer.datapath.registers.cells[mac2424::kData]; }

  State state_;
  /// The running program, further on. It tells when it will end.
  mutable std::optional<mac2424::Sequencer> ahead_;
  /// If power is modelled. Then no instruction takes a shortcut.
  std::optional<mac2424::Tracer> tracer_;
  /// Known once a host on the unit's own clock has used the port, unless there is a tracer.
  std::optional<Encoding> quick_encoding_;
  /// What the host has issued lately, by a hash of the word.
  std::array<mac2424::Operation, 1024> decoded_;
};

}  // namespace tandem
