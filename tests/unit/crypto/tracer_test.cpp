#include "models/crypto/ecc/tracer.hpp"

#include <gtest/gtest.h>

#include "models/crypto/ecc/sequencer.hpp"
#include "models/crypto/okada/multiplier.hpp"

namespace tandem::ecc {
namespace {

TEST(OkadaTracerTest, EachRegisterSwitchesInItsCycle) {
  constexpr Femtojoules kLatched = 100;
  const PowerType type{.clock_joules = 0};
  Activity activity(type, {.sources = {{"multiplier", {.joules = kFemto}},
                                       {"operands", {.joules = kLatched * kFemto}}}});
  static constexpr SourceType kMultiplier{"multiplier", 0, ""};
  Tracer tracer(activity, kMultiplier, 15, 4);
  // x^2 (x^2 + 1) modulo x^4 + x + 1, for which R is 0000, 0100, 1000 and 0111.
  Sequencer sequencer;
  okada::Multiplier multiplier(4, 1);
  sequencer.storage = {.degree = 4, .polynomial = {{0b11}}, .operands = {{{0b100}}, {{0b101}}, {}}};
  sequencer.start({{.opcode = Opcode::kMultiply, .to = fixed(2), .a = fixed(0), .b = fixed(1)}}, {},
                  {.multiplier_steps = 4, .multiply_overhead = 4, .sequencer_overhead = 2}, 1);
  activity.catch_up = [&](std::uint64_t cycle) { sequencer.step_to(cycle, multiplier, &tracer); };

  std::vector<Femtojoules> cycles(12);
  for (Femtojoules& each : cycles) activity.drain({&each, 1}, {});
  EXPECT_EQ(cycles, (std::vector{0, 0, 0, 3 * kLatched, 0, 0, 1 + 1, 2 + 1, 4 + 1 + 1, 0,
                                 3 * kLatched, 0}));
  EXPECT_EQ(sequencer.cycle(), 11U);
}

}  // namespace
}  // namespace tandem::ecc
