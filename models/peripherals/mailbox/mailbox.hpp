#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "models/base/interrupt_source.hpp"

namespace tandem {

class Mailbox : public InterruptSource {
 public:
  struct Settings {
    std::uint32_t depth = 16;
    std::uint32_t latency = 8;
    Peripheral::Settings registers{};

    void declare(ParameterBinder& binder);
  };

  static inline const Field kReady{"READY", 0, 1, "A word has arrived."};
  static inline const Field kFull{"FULL", 1, 1, "There is no room for another."};
  static inline const Field kError{
      "ERROR", 2, 1, "A word was sent while FULL, or read while not READY. Write 1 to clear it."};

  static inline const Register kData{
      "DATA", 0x00, Rights::kReadWrite,
      "A write sends a word, and a read takes the oldest. Both happen with its top byte."};
  static inline const Register kStatus{
      "STATUS", 0x04, Rights::kReadWrite, "How it stands.", {kReady, kFull, kError}};

  Mailbox(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

  std::any save() override { return state_; }
  Counts counts() override;

 private:
  struct Letter {
    std::uint32_t word;
    std::uint64_t arrival;
  };
  struct State {
    std::uint64_t now = 0;
    std::deque<Letter> letters;
    std::uint32_t draft = 0;
    bool error = false;
    std::uint64_t sent = 0;
  };

  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;
  std::uint64_t reaction_cycles() const override;

  bool full() const { return state_.letters.size() == depth_; }
  void send(const Write& write);
  void take(const Read& read);

  std::uint32_t depth_;
  std::uint32_t latency_;
  State state_;
};

}  // namespace tandem
