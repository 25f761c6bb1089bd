#include "models/dsp/mac2424/tracer.hpp"

#include <gtest/gtest.h>

namespace tandem::mac2424 {
namespace {

std::uint32_t with_number(Opcode opcode, std::uint32_t number) {
  return static_cast<std::uint32_t>(opcode) | (kNumberBit | number) << kSShift;
}

TEST(Mac2424TracerTest, EachStoredInstructionSwitchesInItsFirstCycle) {
  const PowerType type{.clock_joules = 0};
  Activity activity(type, {.sources = {{"instruction", {.joules = 0}},
                                       {"adder", {.joules = 0}},
                                       {"registers", {.joules = kFemto, .by_weight = true}}}});
  Tracer tracer(activity);
  Sequencer sequencer(8, 8);
  std::uint32_t address = 0;
  for (const std::uint32_t word : {with_number(Opcode::kLoad, 0b111), with_number(Opcode::kJump, 1),
                                   with_number(Opcode::kAdd, 0), with_number(Opcode::kAdd, 1),
                                   static_cast<std::uint32_t>(Opcode::kReturn)})
    sequencer.store(address++, word);
  sequencer.start(decode(with_number(Opcode::kCall, 0)), 1);
  activity.catch_up = [&](std::uint64_t cycle) { tracer.run_to(sequencer, cycle); };

  std::vector<Femtojoules> cycles(10);
  for (Femtojoules& each : cycles) activity.drain({&each, 1}, {});
  // CALL and JUMP take two cycles. A leaks its weight even when it keeps its value.
  EXPECT_EQ(cycles, (std::vector{0, 0, 0, 3, 0, 0, 3, 1, 0, 0}));
  EXPECT_FALSE(sequencer.running());
}

}  // namespace
}  // namespace tandem::mac2424
