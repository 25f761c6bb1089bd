#include "models/power/probe.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "models/base/error.hpp"

namespace tandem {
namespace {

using Signal = Samples;
using enum Probe::Signal;

constexpr std::uint64_t kRate = 10'000'000;

Signal probed(Probe::Settings settings, const Signal& input, Probe::Signal signal = kPinCurrent,
              std::uint64_t seed = 0) {
  settings.sample_rate = settings.sample_rate.value_or(kRate);
  Signal samples;
  Probe(settings, kRate, signal, seed).feed(input, samples);
  return samples;
}

Signal random_wave(std::mt19937& random, std::size_t count) {
  Signal wave(count);
  for (float& each : wave) each = std::uniform_real_distribution<float>()(random);
  return wave;
}

double mean_product(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size());
}

TEST(ResamplerTest, EachOutputIsTheMeanOverItsIntervalAtOddRatios) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::size_t from = 1 + random() % 40;
    const std::size_t to = 1 + random() % 40;
    const Signal input = random_wave(random, 101);
    Signal output;
    Resampler(from, to).feed(input, output);
    ASSERT_EQ(output.size(), input.size() * to / from);
    for (std::size_t at = 0; at < output.size(); ++at) {
      double sum = 0;
      for (std::size_t tick = at * from; tick < (at + 1) * from; ++tick) sum += input[tick / to];
      ASSERT_NEAR(output[at], sum / static_cast<double>(from), 1e-6);
    }
  }
}

TEST(ProbeTest, OnlyAProbeThatChangesNothingIsTransparent) {
  const auto is_transparent = [](Probe::Settings settings, Probe::Signal signal) {
    settings.sample_rate = settings.sample_rate.value_or(kRate);
    return Probe(settings, kRate, signal, 0).is_transparent();
  };
  EXPECT_TRUE(is_transparent({}, kChipCurrent));
  EXPECT_TRUE(is_transparent({.noise = 1, .bits = 1, .full_scale = 1}, kClean));
  EXPECT_FALSE(is_transparent({.noise = 1}, kChipCurrent));
  EXPECT_FALSE(is_transparent({.full_scale = 1}, kChipCurrent));
  EXPECT_FALSE(is_transparent({.sample_rate = 1}, kClean));
  EXPECT_FALSE(is_transparent({.bandwidth = 1}, kClean));
  EXPECT_FALSE(is_transparent({.jitter = 1e-9}, kClean));
}

TEST(ProbeTest, SamplesComeOnTimeHoweverTheInputIsCut) {
  std::mt19937 random(2);
  for (int round = 0; round < 64; ++round) {
    const std::uint64_t rate = round % 5 == 0 ? kRate : kRate / 20 + random() % (4 * kRate);
    Probe::Settings settings{.sample_rate = rate};
    if ((round & 1) != 0) settings.bandwidth = 1 + random() % kRate;
    if ((round & 2) != 0) settings.jitter = round * 20e-9;
    if ((round & 4) != 0) settings.noise = 0.1;
    if ((round & 8) != 0) settings.full_scale = 0.9;
    const Signal input = random_wave(random, 2000);
    Probe probe(settings, kRate, kPinCurrent, 0);
    Signal samples;
    for (std::size_t at = 0; at < input.size();) {
      const std::size_t count = std::min<std::size_t>(random() % 50, input.size() - at);
      probe.feed(std::span(input).subspan(at, count), samples);
      at += count;
      ASSERT_EQ(samples.size(), at * rate / kRate);
    }
    ASSERT_TRUE(samples == probed(settings, input)) << round;
  }
}

TEST(ProbeTest, TheFilterIsExactWithinAStep) {
  Signal step(100, 3);
  step[0] = 2;
  constexpr double kSample = 1 / 37e6;
  const double time_constant = 1 / (2 * std::numbers::pi * 1e6);
  const Signal samples = probed({.sample_rate = 37'000'000, .bandwidth = 1'000'000}, step);
  EXPECT_NEAR(samples[0], 2, 1e-6);
  for (int at = 4; at < 370; ++at) {
    const double left = std::exp(-(at * kSample - 100e-9) / time_constant);
    ASSERT_NEAR(samples[at],
                3 + left * time_constant / kSample * std::expm1(-kSample / time_constant), 1e-6);
  }
}

TEST(ProbeTest, TheQuickFilterAgreesWithTheGeneralOneHoweverTheInputIsCut) {
  std::mt19937 random(3);
  for (int round = 0; round < 100; ++round) {
    const std::uint64_t rate = kRate / 40 * std::array{40, 40, 20, 10, 8, 5, 80, 120}[round % 8];
    const std::uint64_t bandwidth = 1 + (random() % (100 * kRate) >> random() % 24);
    const Signal input = random_wave(random, 5000);
    Signal expected;
    ProbeFrontEnd(kRate, rate, bandwidth, 0, ProbeNoise(0, 0)).feed(input, expected);
    Signal whole;
    ProbeFilter(kRate, rate, bandwidth).feed(input, whole);
    ASSERT_EQ(whole.size(), expected.size());
    for (std::size_t at = 0; at < whole.size(); ++at)
      ASSERT_NEAR(whole[at], expected[at], 5e-7) << bandwidth << " Hz, at " << at;

    ProbeFilter filter(kRate, rate, bandwidth);
    Signal pieces;
    for (std::span<const float> left = input; !left.empty();) {
      const std::size_t count = std::min<std::size_t>(random() % (2 << round % 11), left.size());
      filter.feed(left.first(count), pieces);
      left = left.subspan(count);
    }
    ASSERT_TRUE(pieces == whole) << round;
  }
}

TEST(ProbeTest, TwinsGiveWhatTwoProbesWould) {
  std::mt19937 random(4);
  const Signal input = random_wave(random, 5000);
  for (const double jitter : {0.0, 30e-9}) {
    const Probe::Settings settings{
        .sample_rate = kRate, .bandwidth = kRate / 3, .noise = 0.1, .jitter = jitter};
    Probe pin(settings, kRate, kPinCurrent, 0);
    Signal chips;
    Signal pins;
    Probe(settings, kRate, kChipCurrent, 0).feed_with(pin, input, chips, pins);
    EXPECT_TRUE(chips == probed(settings, input, kChipCurrent));
    EXPECT_TRUE(pins == probed(settings, input, kPinCurrent));
  }
}

TEST(ProbeTest, ASineAtTheBandwidthLosesThreeDecibels) {
  const auto gain = [](double hertz) {
    Signal sine(20'000);
    for (int at = 0; at < 20'000; ++at)
      sine[at] = static_cast<float>(std::sin(2 * std::numbers::pi * hertz * at / kRate));
    const Signal samples = probed({.bandwidth = 50'000}, sine);
    const auto settled = std::span(samples).last(10'000);
    return 10 * std::log10(2 * mean_product(settled, settled));
  };
  EXPECT_NEAR(gain(1e3), 0, 0.01);
  EXPECT_NEAR(gain(50e3), -3.01, 0.01);
  EXPECT_NEAR(gain(500e3), -20.04, 0.1);
}

TEST(ProbeTest, NoiseIsGaussianWhiteAndEachChannelsOwn) {
  constexpr std::size_t kCount = 500'000;
  const Signal silence(kCount, 0);
  const Signal noise = probed({.noise = 2}, silence);
  EXPECT_NEAR(std::sqrt(mean_product(noise, noise)), 2, 0.01);
  for (const double sigmas : {-3.8, -3.0, -2.0, -0.5, 0.0, 1.0, 2.9, 3.8}) {
    const double share = std::erfc(-sigmas / std::numbers::sqrt2) / 2;
    const auto below = std::ranges::count_if(noise, [=](float each) { return each < 2 * sigmas; });
    EXPECT_NEAR(static_cast<double>(below), share * kCount,
                4 * std::sqrt(kCount * share * (1 - share)));
  }
  EXPECT_NEAR(mean_product(std::span(noise).subspan(1), noise), 0, 0.025);
  EXPECT_NEAR(mean_product(noise, probed({.noise = 2}, silence, kChipCurrent)), 0, 0.025);
  EXPECT_NEAR(mean_product(noise, probed({.noise = 2}, silence, kPinCurrent, 1)), 0, 0.025);
  EXPECT_TRUE(probed({.noise = 2}, silence, kClean) == silence);
}

TEST(ProbeTest, JitterMovesEachIntervalAlikeOnAllChannels) {
  // On a ramp, a sample's error is its time's.
  Signal ramp(20'000);
  std::iota(ramp.begin(), ramp.end(), 0.0F);
  for (const double steps : {0.2, 30.0}) {
    const Probe::Settings settings{.jitter = steps / kRate};
    const Signal samples = probed(settings, ramp);
    Signal errors;
    for (std::size_t at = 200; at < ramp.size(); ++at)
      errors.push_back(samples[at] - ramp[at] + static_cast<float>(3 * steps));
    EXPECT_NEAR(std::sqrt(mean_product(errors, errors)), steps, 0.02 * steps);
    EXPECT_NEAR(mean_product(errors, Signal(errors.size(), 1)), 0, 0.03 * steps);
    EXPECT_TRUE(samples == probed(settings, ramp, kClean));
    EXPECT_FALSE(samples == probed(settings, ramp, kPinCurrent, 1));
    for (const float each : probed(settings, Signal(500, 5))) ASSERT_NEAR(each, 5, 1e-6);
  }
}

TEST(ProbeTest, AnyNumberOfBitsGivesTheNearestLevelAndReachesBothEnds) {
  std::mt19937 random(5);
  for (std::uint32_t round = 0; round < 24 * 8; ++round) {
    const std::uint32_t bits = 1 + round % 24;
    const float top = std::uniform_real_distribution(1e-3F, 1.0F)(random);
    Signal input = random_wave(random, 300);
    for (float& each : input) each *= top;
    input.insert(input.end(), {-1e9F, 0, top, 1e9F});
    const Signal samples = probed({.bits = bits, .full_scale = top}, input);
    const double step = static_cast<double>(top) / ((1 << bits) - 1);
    const double rounding = 2e-7 * top;
    for (std::size_t at = 0; at < 300; ++at) {
      ASSERT_NEAR(samples[at], input[at], step / 2 + rounding) << bits;
      ASSERT_NEAR(samples[at], std::round(samples[at] / step) * step, rounding) << bits;
    }
    ASSERT_EQ(Signal(samples.end() - 4, samples.end()), (Signal{0, 0, top, top})) << bits;
  }
}

TEST(ProbeTest, QuantisationRoundsAndClips) {
  const Signal input{-1, 0.9F, 1.1F, 4.9F, 5.1F, 99};
  EXPECT_EQ(probed({.bits = 2, .full_scale = 6}, input), (Signal{0, 0, 2, 4, 6, 6}));
  EXPECT_EQ(probed({.full_scale = 5}, input), (Signal{0, 0.9F, 1.1F, 4.9F, 5, 5}));
  EXPECT_EQ(probed({.bits = 2, .full_scale = 6}, input, kClean), input);
  EXPECT_THROW(probed({.bits = 8}, input), ParameterError);
}

}  // namespace
}  // namespace tandem
