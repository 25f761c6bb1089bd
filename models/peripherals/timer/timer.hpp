#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/base/interrupt_source.hpp"

namespace tandem {

class Timer : public InterruptSource {
 public:
  static inline const Field kEnable{"ENABLE", 0, 1,
                                    "Counts. A one-shot timer clears it when it expires."};
  static inline const Field kPeriodic{"PERIODIC", 1, 1,
                                      "Starts again from PERIOD each time it expires."};
  static inline const Field kInterrupt{"INTERRUPT", 2, 1, "EXPIRED raises the interrupt."};
  static inline const Field kExpired{"EXPIRED", 0, 1,
                                     "The count has reached zero. Write 1 to clear it."};

  static inline const Register kControl{"CONTROL",
                                        0x00,
                                        Rights::kReadWrite,
                                        "Setting ENABLE starts the count from PERIOD.",
                                        {kEnable, kPeriodic, kInterrupt}};
  static inline const Register kPeriod{
      "PERIOD", 0x04, Rights::kReadWrite,
      "Cycles from a start to expiry; 0 means 2^32. A new value counts from the next start."};
  static inline const Register kRemaining{"REMAINING", 0x08, Rights::kRead,
                                          "Cycles until expiry; 0 when stopped."};
  static inline const Register kStatus{
      "STATUS", 0x0C, Rights::kReadWrite, "What has happened.", {kExpired}};
  static inline const Register kCycles{
      "CYCLES", 0x10, Rights::kRead, "Cycles since reset, low word first. It always counts.",
      {},       2};

  Timer(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

  std::any save() override { return state_; }

 private:
  struct State {
    std::uint64_t now = 0;
    std::uint64_t expiry = 0;
    std::uint32_t control = 0;
    std::uint32_t period = 0;
    std::uint32_t status = 0;
    std::array<std::uint32_t, 3> latches{};  // For REMAINING and CYCLES.
  };

  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void advance_to(std::uint64_t cycle) override;
  bool interrupting() const override;
  std::optional<std::uint64_t> deadline() const override;

  bool running() const { return kEnable.in(state_.control) != 0; }
  std::uint64_t period() const { return state_.period == 0 ? 1ULL << 32 : state_.period; }
  static Behaviour counter(std::uint32_t* latches,
                           const std::function<std::uint32_t(std::uint32_t)>& count);
  void write_control(const Write& write);

  State state_;
};

}  // namespace tandem
