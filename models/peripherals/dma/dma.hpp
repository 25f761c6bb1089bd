#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <optional>

#include "models/base/initiator.hpp"
#include "models/base/interrupt_source.hpp"
#include "models/base/routes.hpp"

namespace tandem {

class Dma : public InterruptSource, public Initiator {
 public:
  static inline const Field kStart{"START", 0, 1, "Write 1 to start. It reads as 0."};
  static inline const Field kWidth{
      "WIDTH",
      1,
      2,
      "Of each access.",
      {{"BYTE", 0, "8 bits."}, {"HALFWORD", 1, "16 bits."}, {"WORD", 2, "32 bits."}}};
  static inline const Field kFixedSource{"FIXED_SOURCE", 3, 1,
                                         "SOURCE stays, as for a peripheral's data register."};
  static inline const Field kFixedDestination{"FIXED_DESTINATION", 4, 1, "DESTINATION stays."};
  static inline const Field kInterrupt{"INTERRUPT", 5, 1, "DONE raises the interrupt."};
  static inline const Field kBytes{"BYTES", 0, 20, "Up to 1 MiB less one."};
  static inline const Field kBusy{"BUSY", 0, 1,
                                  "It is copying, and ignores writes to the other registers."};
  static inline const Field kDone{"DONE", 1, 1, "A copy has ended. Write 1 to clear it."};
  static inline const Field kError{
      "ERROR", 2, 1,
      "It ended early: a target refused an access, or an address or LENGTH is no multiple of the "
      "width. Write 1 to clear it."};

  static inline const Register kSource{"SOURCE", 0x00, Rights::kReadWrite,
                                       "The next address to read."};
  static inline const Register kDestination{"DESTINATION", 0x04, Rights::kReadWrite,
                                            "The next address to write."};
  static inline const Register kLength{
      "LENGTH", 0x08, Rights::kReadWrite, "What is left to copy.", {kBytes}};
  static inline const Register kControl{
      "CONTROL",
      0x0C,
      Rights::kReadWrite,
      "How to copy. A start clears DONE and ERROR.",
      {kStart, kWidth, kFixedSource, kFixedDestination, kInterrupt}};
  static inline const Register kStatus{
      "STATUS", 0x10, Rights::kReadWrite, "How it stands.", {kBusy, kDone, kError}};

  tlm_utils::simple_initiator_socket<Dma> transfers{"transfers"};

  Dma(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

  tlm::tlm_initiator_socket<>& initiator_socket() override { return transfers; }
  Steady quiet() override;
  bool dormant() const override;
  void stop_at(const sc_core::sc_time& limit) override { limit_ = clock().cycles_covering(limit); }
  void watch_accesses(std::vector<AccessWatch> watches) override { watches_ = std::move(watches); }

  std::any save() override { return state_; }
  Routes* routes() override { return routes_ ? &*routes_ : nullptr; }
  Counts counts() override;

 private:
  SC_HAS_PROCESS(Dma);

  enum class Step : std::uint8_t { kIdle, kRead, kWrite, kFinish };

  struct State {
    std::uint32_t source = 0;
    std::uint32_t destination = 0;
    std::uint32_t length = 0;
    std::uint32_t control = 0;
    std::uint32_t status = 0;

    Step step = Step::kIdle;
    std::uint64_t due = 0;  ///< The step's cycle, if the bus is free.
    std::uint32_t word = 0;
    bool failed = false;

    std::uint64_t now = 0;
    std::uint64_t started = 0;
    std::uint64_t bytes = 0;
    std::uint64_t busy_cycles = 0;
    std::uint64_t stall_cycles = 0;
  };

  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;

  bool busy() const { return state_.step != Step::kIdle; }
  std::uint32_t width() const { return 1U << kWidth.in(state_.control); }
  Behaviour setting(std::uint32_t& storage);
  void write_control(const Write& write);
  void live();
  void restart() { thread_.reset(); }
  void copy_step();
  /// Returns whether the target took it.
  bool access(tlm::tlm_command command, std::uint32_t address);

  State state_;
  std::optional<Routes> routes_;
  std::optional<std::uint64_t> limit_;
  std::vector<AccessWatch> watches_;
  sc_core::sc_event started_;
  sc_core::sc_event restart_;
  sc_core::sc_process_handle thread_;
};

}  // namespace tandem
