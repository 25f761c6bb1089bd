#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "models/base/error.hpp"
#include "models/power/detached_supply.hpp"
#include "models/power/smoothed_supply.hpp"
#include "tests/unit/support/test_bench.hpp"

namespace tandem {
namespace {

using Wave = std::vector<float>;
using Detached = DetachedSupply::Settings;
using Smoothed = SmoothedSupply::Settings;

constexpr double kCycle = 200e-9;
constexpr std::uint64_t kUnlimited = ~std::uint64_t{0};

struct Outputs {
  Wave pin;
  Wave core;

  bool operator==(const Outputs&) const = default;
};

Outputs feed(
    Supply& supply, const Wave& load,
    const std::function<std::size_t()>& cut = [] { return ~std::size_t{0}; }) {
  Outputs out{Wave(load.size()), Wave(load.size())};
  for (std::size_t at = 0; at < load.size();) {
    const std::size_t count = std::min(cut(), load.size() - at);
    supply.feed(std::span(load).subspan(at, count), std::span(out.pin).subspan(at, count),
                std::span(out.core).subspan(at, count));
    at += count;
  }
  return out;
}

double sum(const Wave& wave) { return std::accumulate(wave.begin(), wave.end(), 0.0); }

double measure(const Supply& supply, std::string_view name) {
  for (const auto& [counter, value] : supply.measures()) {
    if (counter.name == name) return value;
  }
  return std::nan("");
}

class SupplyTest : public test::TestBench {
 protected:
  SupplyTest() { environment().clock = Clock(5'000'000); }

  template <class Settings>
  Supply& supply(const Settings& settings, std::uint32_t steps = 1) {
    using Model =
        std::conditional_t<std::is_same_v<Settings, Detached>, DetachedSupply, SmoothedSupply>;
    Supply& made = make<Model>(sc_core::sc_gen_unique_name("supply"), settings);
    made.set_steps_per_cycle(steps);
    return made;
  }

  template <class Settings>
  std::string refusal(const Settings& settings) {
    try {
      supply(settings);
    } catch (const ParameterError& error) {
      return error.parameter + " " + error.other;
    }
    return "none";
  }

  std::uint32_t whole(std::uint32_t least, std::uint32_t most) {
    return std::uniform_int_distribution(least, most)(random_);
  }
  double real(double least, double most) {
    return least * std::pow(most / least, std::uniform_real_distribution()(random_));
  }

  /// Stretches of noisy current about different levels, and none in a stall.
  Wave load(std::size_t count, Supply::Rhythm rhythm = {}, std::uint32_t steps = 1) {
    Wave wave(count);
    double level = 5e-3;
    for (std::size_t at = 0; at < count; ++at) {
      if (whole(0, 200) == 0) level = real(2e-3, 6e-3);
      if (runs(rhythm, at / steps)) wave[at] = static_cast<float>(level * real(0.7, 1.1));
    }
    return wave;
  }
  static bool runs(Supply::Rhythm rhythm, std::uint64_t cycle) {
    return cycle % (rhythm.running + rhythm.stalled) < rhythm.running;
  }

  /// Calls `check(settings, steps_per_cycle)` for random circuits of every kind.
  void for_many_circuits(const auto& check) {
    for (int round = 0; round < 150 && !HasFailure(); ++round) {
      SCOPED_TRACE(round);
      Detached settings{.circuit = {.voltage = real(5.5, 7),
                                    .resistance = real(1, 300),
                                    .capacitance = real(10e-9, 1e-6)},
                        .diode_drop = whole(0, 1) * 0.3,
                        .capacitors = whole(1, 2),
                        .cycles = whole(30, round % 8 == 0 ? 900 : 150),
                        .recharge_cycles = whole(12, 100)};
      if (settings.capacitors == 2) settings.switch_cycles = whole(0, 3);
      if (whole(0, 1) != 0) settings.reset_voltage = real(3, 5.4);
      check(settings, whole(1, 4));
      check(Smoothed{{.voltage = 5, .resistance = real(100, 300), .capacitance = real(1e-9, 1e-6)}},
            whole(1, 4));
    }
  }

 private:
  std::mt19937 random_{6};
};

TEST_F(SupplyTest, ShamirsWindowDropsOneVoltAndIsPaidBackInTheNext) {
  Supply& detached = supply(Detached{});
  const auto [pin, core] = feed(detached, Wave(200, 5e-3F));
  EXPECT_NEAR(core[0], 5.995, 1e-5);
  EXPECT_NEAR(core[99], 5.005, 1e-5);
  EXPECT_NEAR(core[100], 5.995, 1e-5);
  EXPECT_NEAR(measure(detached, "min_vdd_v"), 5, 1e-6);
  EXPECT_EQ(pin[99], 0);
  // 1 V over 10 ohm, with RC = 5 cycles.
  EXPECT_NEAR(pin[100], 0.1 * 5 * (1 - std::exp(-0.2)), 1e-7);
  EXPECT_NEAR(pin[105] / pin[100], std::exp(-1), 1e-6);
  EXPECT_NEAR(measure(detached, "drawn_j"), 6 * 0.1e-6, 1e-12);
  EXPECT_EQ(detached.needed_farads(), 50.1e-9);
}

TEST_F(SupplyTest, TheSmoothedSupplyAnswersAStepWithItsTimeConstant) {
  const auto [pin, core] = feed(supply(Smoothed{}), Wave(50, 5e-3F));
  for (int at = 0; at < 50; ++at) {
    const double mean = 5e-3 * (1 - 5 * (std::exp(-at / 5.0) - std::exp(-(at + 1) / 5.0)));
    EXPECT_NEAR(pin[at], mean, 1e-9);
    EXPECT_NEAR(core[at], 5 - 10 * mean, 1e-6);
  }
}

TEST_F(SupplyTest, ResultsDependNeitherOnTheCutsNorOnASnapshot) {
  for_many_circuits([&](const auto& settings, std::uint32_t steps) {
    Supply& in_one = supply(settings, steps);
    Supply& in_pieces = supply(settings, steps);
    const Wave before = load(whole(0, 2000));
    const Wave after = load(6000);
    const auto cut = [&] { return whole(0, whole(1, 300)); };
    EXPECT_TRUE(feed(in_one, before) == feed(in_pieces, before, cut));
    const std::any state = in_pieces.save();
    feed(in_pieces, Wave(777, 1));
    in_pieces.restore(state, sc_core::SC_ZERO_TIME);
    EXPECT_TRUE(feed(in_one, after) == feed(in_pieces, after, cut));
    for (const auto& [counter, value] : in_one.measures())
      EXPECT_EQ(measure(in_pieces, counter.name), value);
    const Supply::BrownOut never{kUnlimited, 0};
    EXPECT_EQ(in_one.brown_out().value_or(never).step, in_pieces.brown_out().value_or(never).step);
  });
}

TEST_F(SupplyTest, FinerStepsHaveTheSameMeans) {
  for_many_circuits([&](auto settings, std::uint32_t steps) {
    Supply& coarse = supply(settings);
    const Wave cycles = load(1500);
    Wave fine;
    for (const float each : cycles) fine.insert(fine.end(), steps, each);
    const Outputs expected = feed(coarse, cycles);
    const Outputs got = feed(supply(settings, steps), fine);
    for (std::size_t at = 0; at < cycles.size(); ++at) {
      const auto mean = [&](const Wave& wave) {
        return std::accumulate(&wave[at * steps], &wave[at * steps] + steps, 0.0) / steps;
      };
      ASSERT_NEAR(mean(got.pin), expected.pin[at], 1e-8 + 1e-6 * expected.pin[at]);
      if (expected.core[at] > 0.5) {
        ASSERT_NEAR(mean(got.core), expected.core[at], 1e-5);
      }
    }
  });
}

TEST_F(SupplyTest, ChargeInEqualsChargeOut) {
  for_many_circuits([&](auto settings, std::uint32_t steps) {
    if constexpr (requires { settings.reset_voltage; }) settings.reset_voltage.reset();
    settings.circuit.capacitance = std::min(settings.circuit.capacitance, 0.1e-6);
    Supply& circuit = supply(settings, steps);
    const Wave chip = load(3000, circuit.rhythm(), steps);
    const double so_far = sum(feed(circuit, chip).pin);
    const double joules = so_far * kCycle / steps * settings.circuit.voltage;
    EXPECT_NEAR(measure(circuit, "drawn_j"), joules, 1e-6 * joules);
    const double refill = sum(feed(circuit, Wave(std::size_t{20'000} * steps)).pin);
    EXPECT_NEAR(so_far + refill, sum(chip), 1e-5 * sum(chip));
  });
}

TEST_F(SupplyTest, SafeStepsAreSafeAndNotFarShort) {
  int limited = 0;
  int unlimited = 0;
  std::uint64_t promised = 0;
  std::uint64_t lasted = 0;
  for_many_circuits([&](const auto& settings, std::uint32_t steps) {
    Supply& circuit = supply(settings, steps);
    const std::size_t first = whole(0, 600);
    feed(circuit, load(first));
    if (circuit.brown_out()) return;
    const auto most = static_cast<float>(real(3e-3, 30e-3));
    const std::uint64_t safe = circuit.safe_steps(most);
    feed(circuit, Wave(30'000, most));
    const auto brown_out = circuit.brown_out();
    if (!brown_out) {
      unlimited += safe == kUnlimited ? 1 : 0;
      return;
    }
    std::uint64_t running = 0;
    for (std::uint64_t at = first; at < brown_out->step; ++at)
      running += runs(circuit.rhythm(), at / steps) ? 1 : 0;
    EXPECT_LE(safe, running);
    ++limited;
    promised += safe;
    lasted += running;
  });
  EXPECT_GT(limited, 50);
  EXPECT_GT(unlimited, 20);
  EXPECT_GT(promised, lasted * 9 / 10);
}

TEST_F(SupplyTest, TheNeededCapacitanceSuffices) {
  int rescued = 0;
  for_many_circuits([&](auto settings, std::uint32_t steps) {
    Supply& first = supply(settings, steps);
    const Wave chip = load(8000);
    feed(first, chip);
    const auto farads = first.needed_farads();
    if (!farads) return;
    rescued += first.brown_out() ? 1 : 0;
    settings.circuit.capacitance = *farads;
    Supply& second = supply(settings, steps);
    feed(second, chip);
    EXPECT_FALSE(second.brown_out());
  });
  EXPECT_GT(rescued, 30);
}

TEST_F(SupplyTest, TheNeededCapacitanceIsTheLeastEvenIfItRechargesSlowly) {
  const Wave chip(20'000, 5e-3F);
  const auto with = [&](double ohms, double farads) -> Supply& {
    Supply& made =
        supply(Detached{.circuit = {.voltage = 6, .resistance = ohms, .capacitance = farads}});
    feed(made, chip);
    return made;
  };
  const double farads = with(300, 10e-9).needed_farads().value_or(1);
  EXPECT_GT(farads, 100e-9);
  EXPECT_FALSE(with(300, farads).brown_out());
  EXPECT_TRUE(with(300, farads * 0.99).brown_out());
  EXPECT_EQ(with(401, 10e-9).needed_farads(), std::nullopt);

  Supply& smoothed = supply(Smoothed{{.voltage = 5, .resistance = 201}});
  feed(smoothed, chip);
  EXPECT_TRUE(smoothed.brown_out());
  EXPECT_EQ(smoothed.needed_farads(), std::nullopt);
}

TEST_F(SupplyTest, ABrownOutHasItsStepAndForeseesTheRestOfItsWindow) {
  Detached settings{.circuit = {.voltage = 6, .capacitance = 10.2e-9}};
  Supply& small = supply(settings);
  feed(small, Wave(25, 5e-3F));
  EXPECT_EQ(small.brown_out().value_or(Supply::BrownOut{}).step, 20U);
  EXPECT_EQ(small.needed_farads(), 50.1e-9);

  settings.circuit.brown_out = 0;
  Supply& unwatched = supply(settings);
  EXPECT_EQ(unwatched.safe_steps(1), kUnlimited);
  EXPECT_EQ(feed(unwatched, Wave(100, 5e-3F)).core.back(), 0);
  EXPECT_FALSE(unwatched.brown_out());
  EXPECT_TRUE(unwatched.warning());
}

TEST_F(SupplyTest, TheDischargeStepHidesTheLoadAndWastesTheRest) {
  for (const std::uint32_t capacitors : {1, 2}) {
    const Detached settings{.capacitors = capacitors, .reset_voltage = 4.5};
    Supply& first = supply(settings);
    EXPECT_EQ(feed(first, load(5000)).pin, feed(supply(settings), load(5000)).pin);
    EXPECT_FALSE(first.warning());
  }
  Supply& steady = supply(Detached{.reset_voltage = 4.5});
  const Wave pin = feed(steady, Wave(300, 5e-3F)).pin;
  EXPECT_EQ(pin[109], 0);
  EXPECT_GT(pin[110], 0.13);
  // The first to be discharged is still full.
  EXPECT_NEAR(measure(steady, "wasted_j"), 0.05e-6 * (6 * 6 + 2 * 5 * 5 - 3 * 4.5 * 4.5), 1e-12);
}

TEST_F(SupplyTest, ADischargeCannotRaiseACapacitor) {
  Supply& drained = supply(Detached{.reset_voltage = 5.5});
  const Wave pin = feed(drained, Wave(400, 5e-3F)).pin;
  EXPECT_NEAR(pin[110] / pin[10], 2, 1e-5);
  EXPECT_EQ(drained.counts().at(0).second, 3U);
  EXPECT_NE(drained.warning().value_or("").find("201 nF"), std::string::npos);
}

TEST_F(SupplyTest, OneCapacitorStallsTheChipAndHoldsItsVoltage) {
  Supply& single = supply(Detached{.capacitors = 1, .recharge_cycles = 60});
  EXPECT_EQ(single.rhythm().running, 100U);
  EXPECT_EQ(single.rhythm().stalled, 60U);
  const auto [pin, core] = feed(single, Wave(270, 5e-3F));
  EXPECT_NEAR(core[159], 5, 1e-5);
  EXPECT_NEAR(core[160], 5.995, 1e-4);
  EXPECT_GT(pin[100], 0.09);
  EXPECT_EQ(pin[160], 0);
  EXPECT_NEAR(measure(single, "stall_s"), 70 * kCycle, 1e-15);
}

TEST_F(SupplyTest, NonsenseIsRefused) {
  EXPECT_EQ(refusal(Smoothed{{.voltage = 3.3}}), "brown_out voltage");
  EXPECT_EQ(refusal(Detached{.diode_drop = 2}), "brown_out diode_drop");
  EXPECT_EQ(refusal(Detached{.diode_drop = 6}), "diode_drop voltage");
  EXPECT_EQ(refusal(Detached{.reset_voltage = 6}), "reset_voltage voltage");
  EXPECT_EQ(refusal(Detached{.cycles = 10, .reset_voltage = 4.5}), "cycles reset_cycles");
  EXPECT_EQ(refusal(Detached{.cycles = 10}), "none");
  EXPECT_EQ(refusal(Detached{.cycles = 9, .switch_cycles = 3}), "cycles switch_cycles");
  EXPECT_EQ(refusal(Detached{.capacitors = 1, .switch_cycles = 1}), "switch_cycles capacitors");
  EXPECT_EQ(refusal(Detached{.capacitors = 1, .recharge_cycles = 5, .reset_voltage = 4.5}),
            "recharge_cycles reset_cycles");
}

}  // namespace
}  // namespace tandem
