#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/base/pins.hpp"
#include "models/cpu/engine/core.hpp"
#include "models/cpu/mcs51/devices/devices.hpp"

namespace tandem {

/// An 8052: the 8051's instructions, 256 bytes of RAM, and its own timers and serial port.
class Mcs51 final : public Core, public Pins {
 public:
  struct Settings {
    std::uint32_t clocks_per_machine_cycle = 12;
    std::uint32_t code_base = 0x1'0000;
    DummyCycles::Settings dummies{};

    void declare(ParameterBinder& binder);
  };

  Mcs51(const sc_core::sc_module_name& name, Environment environment, const Settings& settings);

  std::string_view architecture() const override { return "8051"; }
  void start_at(std::uint32_t entry) override { state().location = address_of(entry); }
  std::uint32_t address_of(std::uint32_t location) const override;
  std::span<std::uint8_t> internal_ram() override;
  StackPosition stack() const override;
  CallFrame call_frame() const override;
  std::vector<std::pair<std::string, std::uint32_t>> registers() const override;
  void receive(std::string_view bytes) override;
  std::string_view port_name() const override { return "P1"; }
  unsigned pin_count() const override { return 8; }
  std::any save() override { return std::pair(Core::save(), own_); }

  /// For the helpers, which run at the end of an instruction. See helpers.hpp.
  const mcs51::Devices& devices_to_read(std::uint8_t address, std::uint32_t machine_cycles_ago);
  void write_register(std::uint8_t address, std::uint8_t value);
  void poll();
  void miss_ri(std::uint32_t next);
  void end_interrupt();
  std::optional<std::uint8_t> take_input();

 private:
  /// A jump to itself on a device's bit, whose turns the core counts without running them.
  struct Poll {
    /// The core's counts at the last turn that ran, without dummies. Two in a row give the length
    /// of a turn.
    std::optional<std::uint64_t> instruction{};
    std::uint64_t cycle = 0;
    bool skipping = false;
    /// The cycle from which a turn may find the bit changed.
    std::optional<std::uint64_t> until{};
  };

  /// What it has beyond CoreState.
  struct Own {
    mcs51::Devices devices;
    /// The inputs, as the devices know them.
    std::uint32_t lines = 0;
    /// No interrupt is taken before the core has counted this many instructions.
    std::uint64_t held_until = 0;
    Poll poll;
  };

  std::uint32_t requests(std::uint32_t lines) override;
  std::optional<std::uint64_t> own_deadline(std::uint32_t lines) const override;
  std::uint32_t accepted_lines() const override;
  std::uint32_t waking_lines() const override { return accepted_lines(); }
  void write_named(std::size_t index, std::uint32_t value) override;
  void take_interrupt(std::uint32_t lines) override;

  void load(const std::any& state) override;

  std::uint64_t machine_cycles() const { return state().cycles / clocks_per_machine_cycle_; }
  /// Brings them up to the core's time.
  mcs51::Devices& devices();
  void notice(std::uint32_t lines);
  void hold_interrupts();

  std::uint32_t clocks_per_machine_cycle_;
  Own own_;
};

}  // namespace tandem
