#include "models/crypto/okada/tracer.hpp"

#include <gtest/gtest.h>

#include "models/crypto/okada/sequencer.hpp"

namespace tandem::okada {
namespace {

TEST(OkadaTracerTest, EachRegisterSwitchesInItsCycle) {
  constexpr Femtojoules kLatched = 100;
  const PowerType type{.clock_joules = 0};
  Activity activity(type, {.sources = {{"multiplier", {.joules = kFemto}},
                                       {"operands", {.joules = kLatched * kFemto}}}});
  Tracer tracer(activity, 4, 1, 4);
  // x^2 (x^2 + 1) modulo x^4 + x + 1, for which R is 0000, 0100, 1000 and 0111.
  Sequencer sequencer({.w1 = 4, .w2 = 1, .multiply_overhead = 4, .sequencer_overhead = 2});
  sequencer.storage = {.degree = 4, .polynomial = {{0b11}}, .scalar = {}, .operands = {}};
  sequencer.storage.operands[0] = {{0b100}};
  sequencer.storage.operands[1] = {{0b101}};
  sequencer.start({{.opcode = Opcode::kMultiply, .to = {2}, .a = {0}, .b = {1}}}, 1);
  activity.catch_up = [&](std::uint64_t cycle) { sequencer.run_to(cycle, &tracer); };

  std::vector<Femtojoules> cycles(12);
  for (Femtojoules& each : cycles) activity.drain({&each, 1}, {});
  EXPECT_EQ(cycles, (std::vector{0, 0, 0, 3 * kLatched, 0, 0, 1 + 1, 2 + 1, 4 + 1 + 1, 0,
                                 3 * kLatched, 0}));
  EXPECT_EQ(sequencer.cycle(), 11U);
}

}  // namespace
}  // namespace tandem::okada
