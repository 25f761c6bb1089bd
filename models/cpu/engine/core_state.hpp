#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tandem {

/// An instruction cannot finish. It is thrown, so the instructions that can pay nothing for it.
struct Trap {
  enum class Cause : std::uint8_t {
    kFetch,
    kLoad,
    kStore,
    kUndefinedInstruction,
    kBreakpoint,
    /// Code that runs in no time needs time to pass: it uses a device, waits or does not return.
    kNeedsTime,
    /// No instruction's fault, and never delivered.
    kBrownOut
  };
  enum class Refusal : std::uint8_t { kNone, kUnmapped, kReadOnly, kTargetError, kMisaligned };

  Cause cause;
  std::uint32_t address;
  Refusal refusal = Refusal::kNone;
};

struct Stop {
  enum class Reason : std::uint8_t { kExit, kHalt, kFault };

  Reason reason;
  std::int32_t exit_code = 0;
  /// For a fault: what went wrong, and the address of the instruction at fault.
  Trap trap{};
  std::uint32_t pc = 0;

  bool is_failure() const { return reason == Reason::kFault || exit_code != 0; }
};

/// The interrupt inputs, a bit each. A change is seen from the next clock edge on, as through a
/// flip-flop, so the order of events within a cycle never matters.
struct SampledLines {
  std::uint32_t earlier = 0;
  std::uint32_t latest = 0;
  std::uint64_t seen_from = 0;
  std::uint64_t earlier_from = 0;

  std::uint32_t at(std::uint64_t cycle) const { return cycle >= seen_from ? latest : earlier; }
  /// From when the lines have been as they are at `cycle`.
  std::uint64_t since(std::uint64_t cycle) const {
    return cycle >= seen_from ? seen_from : earlier_from;
  }

  void change(std::uint32_t levels, std::uint64_t cycle) {
    if (levels == latest) return;
    earlier = at(cycle);
    earlier_from = since(cycle);
    latest = levels;
    seen_from = cycle + 1;
  }
};

/// What a core spends a cycle on.
namespace doing {
constexpr std::string_view kWorking = "working";
constexpr std::string_view kPolling = "polling";
constexpr std::string_view kStalled = "stalled";
constexpr std::string_view kAsleep = "asleep";
}  // namespace doing

/// How far a core's counts have moved.
struct Progress {
  std::uint64_t cycles = 0;
  std::uint64_t instructions = 0;
  std::uint64_t polling_cycles = 0;
  std::uint64_t working_cycles = 0;

  bool operator==(const Progress&) const = default;
  Progress times(std::uint64_t count) const {
    return {count * cycles, count * instructions, count * polling_cycles, count * working_cycles};
  }
};

/// All that a core is between two instructions.
struct CoreState {
  std::array<std::uint32_t, 64> slots{};
  std::uint32_t location = 0;
  std::uint64_t cycles = 0;
  std::uint64_t instructions = 0;
  std::uint64_t sleep_cycles = 0;
  std::uint64_t stall_cycles = 0;
  std::uint64_t polling_cycles = 0;
  /// Those of `instructions` that ran in no time, and while some do, the cycle at which it stands.
  std::uint64_t timeless_instructions = 0;
  std::optional<std::uint64_t> frozen_at;
  /// When its last access over the bus began.
  std::uint64_t last_access = 0;
  bool asleep = false;
  /// Not 0 while it jumps to itself: the cycles of one turn.
  std::uint32_t spin_period = 0;
  /// Its last instruction was the jump back in a loop of no-ops.
  bool ends_empty_turn = false;
  SampledLines lines;
  /// Where the jump was, if the last one led to nothing that can be fetched.
  std::optional<std::uint32_t> stray_jump;
  std::optional<Stop> stop;
  /// State that the guest addresses, such as RAM within the core.
  std::array<std::uint8_t, 384> bytes{};

  std::uint64_t working_cycles() const {
    return cycles - sleep_cycles - stall_cycles - polling_cycles;
  }
  bool idle() const { return asleep || spin_period != 0; }

  bool has_registers_of(const CoreState& other) const {
    return location == other.location && slots == other.slots && bytes == other.bytes;
  }
  Progress since(const CoreState& earlier) const {
    return {.cycles = cycles - earlier.cycles,
            .instructions = instructions - earlier.instructions,
            .polling_cycles = polling_cycles - earlier.polling_cycles,
            .working_cycles = working_cycles() - earlier.working_cycles()};
  }
  /// What is not polling in it counts as work.
  void add(const Progress& progress) {
    cycles += progress.cycles;
    instructions += progress.instructions;
    polling_cycles += progress.polling_cycles;
  }

  /// Sleeps, or spins whole turns, at least up to `cycle`.
  void idle_until(std::uint64_t cycle) {
    if (cycle <= cycles) return;
    if (asleep) {
      sleep_cycles += cycle - cycles;
      cycles = cycle;
    } else {
      const std::uint64_t turns = (cycle - cycles + spin_period - 1) / spin_period;
      cycles += turns * spin_period;
      polling_cycles += turns * spin_period;
      instructions += turns;
    }
  }
};

}  // namespace tandem
