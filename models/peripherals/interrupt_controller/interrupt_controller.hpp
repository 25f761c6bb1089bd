#pragma once

#include <cstdint>

#include "models/base/interrupt_line.hpp"
#include "models/base/peripheral.hpp"

namespace tandem {

class InterruptController : public Peripheral {
 public:
  static constexpr unsigned kLines = 32;

  static inline const Register kRaw{"RAW", 0x00, Rights::kRead,
                                    "The level of each line, line n in bit n."};
  static inline const Register kEnable{"ENABLE", 0x04, Rights::kReadWrite,
                                       "The lines that may interrupt."};
  static inline const Register kFast{"FAST", 0x08, Rights::kReadWrite,
                                     "The lines that go to FIQ instead of IRQ."};
  static inline const Register kIrqPending{"IRQ_PENDING", 0x0C, Rights::kRead,
                                           "The lines that hold IRQ high."};
  static inline const Register kFiqPending{"FIQ_PENDING", 0x10, Rights::kRead,
                                           "The lines that hold FIQ high."};

  sc_core::sc_vector<InterruptInput> lines{"lines", kLines};
  InterruptOutput irq{"irq", [this] { return raised(normal()) != 0; },
                      [this] { return steady(normal()); }};
  InterruptOutput fiq{"fiq", [this] { return raised(fast()) != 0; },
                      [this] { return steady(fast()); }};

  InterruptController(const sc_core::sc_module_name& name, Environment environment,
                      const Settings& settings);

  std::any save() override { return state_; }

 private:
  SC_HAS_PROCESS(InterruptController);

  struct State {
    std::uint32_t enable = 0;
    std::uint32_t fast = 0;
  };

  void load(const std::any& state) override;
  std::optional<SteadyRead> steady_read(std::uint64_t offset) override;
  void changed(const sc_core::sc_time& delay) override { changed_.notify(delay); }
  void update();

  // Sets of lines, a bit each.
  std::uint32_t normal() const { return state_.enable & ~state_.fast; }
  std::uint32_t fast() const { return state_.enable & state_.fast; }
  std::uint32_t raised(std::uint32_t among) const;
  Steady steady(std::uint32_t among) const;

  State state_;
  sc_core::sc_event changed_;
};

}  // namespace tandem
