// A run with a periodic interrupt does not depend on the quantum, or on where it is paused.
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "tests/unit/support/arm_mocks.hpp"
#include "tests/unit/support/arm_rig.hpp"

namespace tandem::test {
namespace {

constexpr std::uint32_t kLogWords = 256;

// At the IRQ vector. It logs where and when each interrupt came, from r9 on. r8 is the timer.
constexpr auto kHandler = std::to_array<std::uint32_t>({
    0xE598A010,  // ldr r10, [r8, #0x10] ; CYCLES
    0xE8A94400,  // stmia r9!, {r10, lr}
    0xE3A0A001,  // mov r10, #1
    0xE588A00C,  // str r10, [r8, #0x0C] ; STATUS
    0xE28BB001,  // add r11, r11, #1
    0xE35B0080,  // cmp r11, #128
    0x03A0A000,  // moveq r10, #0
    0x0588A000,  // streq r10, [r8] ; CONTROL: the last one stops the timer
    0xE25EF004,  // subs pc, lr, #4
});

// Works, sleeps, works with IRQ masked, and at last waits in a jump to itself. r6 is a buffer.
constexpr auto kTimerProgram = std::to_array<std::uint32_t>({
    0xE3A000D3,  // mov r0, #211
    0xE5880004,  // str r0, [r8, #0x04] ; PERIOD
    0xE3A00007,  // mov r0, #7
    0xE5880000,  // str r0, [r8] ; CONTROL: periodic, with its interrupt
    0xE3A02014,  // 1: mov r2, #20
    0xE021B190,  // 2: mla r1, r0, r1, r11
    0xE886000F,  // stmia r6, {r0-r3}
    0xE5963004,  // ldr r3, [r6, #4]
    0xE0900273,  // adds r0, r0, r3, ror r2
    0x4B00000A,  // blmi 3f
    0xE2522001,  // subs r2, r2, #1
    0x1AFFFFF8,  // bne 2b
    0xEE070F90,  // mcr p15, 0, r0, c7, c0, 4 ; sleeps
    0xE321F09F,  // msr cpsr_c, #0x9F
    0xE5984008,  // ldr r4, [r8, #0x08] ; REMAINING
    0xE896000F,  // ldmia r6, {r0-r3}
    0xE0800004,  // add r0, r0, r4
    0xE321F01F,  // msr cpsr_c, #0x1F
    0xE35B0064,  // cmp r11, #100
    0x3AFFFFEF,  // blo 1b
    0xEAFFFFFE,  // b .
    0xE28F5001,  // 3: add r5, pc, #1
    0xE12FFF15,  // bx r5
    0x47704348,  // .word 0x47704348 ; muls r0, r1, then bx lr
});

struct Chip {
  std::string_view name;
  std::uint64_t hertz = 10'000'000;
  /// Holds the program, if there is one.
  std::optional<StrangersMemory::Style> stranger{};
};

struct Ending {
  std::uint64_t cycles;
  std::uint64_t instructions;
  std::uint64_t sleep_cycles;
  std::vector<std::pair<std::string, std::uint32_t>> registers;
  Words log;
};

class ArmQuantum : public testing::TestWithParam<Chip> {
 protected:
  /// With slices of random length up to `longest_slice`, unless that is 0.
  static Ending outcome(std::uint64_t quantum_ns, std::uint32_t longest_slice = 0) {
    ArmRig rig({.low = {1, 0},
                .code = {2, 1},
                .data = {3, 0},
                .hertz = GetParam().hertz,
                .quantum_ns = quantum_ns,
                .extend = add_stranger});
    const std::uint32_t base = GetParam().stranger ? kStrangerBase : kCodeBase;
    rig.write(0x18, {kHandler.begin(), kHandler.end()});
    rig.write(base, {kTimerProgram.begin(), kTimerProgram.end()});
    rig.go_to(base);
    rig.set_cpsr(arm::kSystem);
    rig.reg(6) = kDataBase + 4 * kLogWords;
    rig.reg(8) = kTimerBase;
    rig.reg(9) = kDataBase;

    std::mt19937 random(longest_slice);
    while (longest_slice != 0 && !rig.state().stop && rig.state().cycles < ArmRig::kPatience)
      rig.run_until(rig.state().cycles + 1 + random() % longest_slice);
    EXPECT_EQ(rig.run().reason, Stop::Reason::kHalt);
    EXPECT_EQ(rig.reg(9), kDataBase + 4 * kLogWords) << "not all interrupts came";
    EXPECT_GT(rig.state().sleep_cycles, 0U);
    return {.cycles = rig.state().cycles,
            .instructions = rig.state().instructions,
            .sleep_cycles = rig.state().sleep_cycles,
            .registers = rig.board().cpu.registers(),
            .log = rig.read(kDataBase, kLogWords)};
  }

  void expect_usual(const Ending& other) const {
    EXPECT_EQ(other.cycles, usual_.cycles);
    EXPECT_EQ(other.instructions, usual_.instructions);
    EXPECT_EQ(other.sleep_cycles, usual_.sleep_cycles);
    EXPECT_EQ(other.registers, usual_.registers);
    EXPECT_EQ(other.log, usual_.log);
  }

 private:
  static void add_stranger(ArmBoard& board) {
    if (const auto style = GetParam().stranger) {
      auto& memory = board.add<StrangersMemory>(*style, board.cpu.clock().duration(2));
      board.bus.map(memory.socket, kStrangerBase, StrangersMemory::kBytes);
    }
  }

  Ending usual_ = outcome(10'000'000);
};

TEST_P(ArmQuantum, FromAHundredNanosecondsToTenMillisecondsChangesNothing) {
  for (const std::uint64_t quantum_ns : {100, 250, 1'000, 7'300, 100'000, 1'000'000}) {
    SCOPED_TRACE(quantum_ns);
    expect_usual(outcome(quantum_ns));
  }
}

TEST_P(ArmQuantum, PausesChangeNothing) {
  for (const std::uint32_t longest_slice : {1, 7, 300, 5000}) {
    SCOPED_TRACE(longest_slice);
    expect_usual(outcome(1'000'000, longest_slice));
  }
}

INSTANTIATE_TEST_SUITE_P(
    , ArmQuantum,
    testing::Values(Chip{.name = "TenMegahertz"},
                    Chip{.name = "APeriodOfNoWholePicoseconds", .hertz = 66'000'000},
                    Chip{.name = "CodeWithoutDmi", .stranger = StrangersMemory::Style::kAnnotating},
                    Chip{.name = "CodeInAMemoryThatWaits",
                         .stranger = StrangersMemory::Style::kWaiting}),
    [](const auto& chip) { return std::string(chip.param.name); });

}  // namespace
}  // namespace tandem::test
