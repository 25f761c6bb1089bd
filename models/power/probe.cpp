#include "models/power/probe.hpp"

#include <algorithm>

#include "models/base/error.hpp"

namespace tandem {
namespace {

constexpr std::uint64_t kMostHertz = 10'000'000'000;
/// The streams before it are the signals' noise.
constexpr std::uint64_t kJitterStream = 256;

Probe::Settings for_signal(Probe::Settings settings, Probe::Signal signal) {
  if (signal == Probe::Signal::kClean) {
    settings.noise = 0;
    settings.bits.reset();
    settings.full_scale.reset();
  }
  return settings;
}

std::variant<Resampler, ProbeFrontEnd> front_end(const Probe::Settings& settings,
                                                 std::uint64_t input_hertz, std::uint64_t seed) {
  const std::uint64_t rate = settings.sample_rate.value_or(input_hertz);
  if (!settings.bandwidth && settings.jitter == 0) return Resampler(input_hertz, rate);
  return ProbeFrontEnd(input_hertz, rate, settings.bandwidth, settings.jitter,
                       ProbeNoise(seed, kJitterStream));
}

}  // namespace

void Probe::Settings::declare(ParameterBinder& binder) {
  binder.bind(sample_rate, {.name = "sample_rate",
                            .unit = Unit::kHertz,
                            .help = "By default the clock of \"cpu\".",
                            .minimum = 1,
                            .maximum = kMostHertz});
  binder.bind(bandwidth, {.name = "bandwidth",
                          .unit = Unit::kHertz,
                          .help = "The -3 dB point of a first-order low-pass filter.",
                          .minimum = 1,
                          .maximum = kMostHertz});
  binder.bind(noise, {.name = "noise",
                      .unit = Unit::kAmperes,
                      .help = "RMS of the Gaussian noise on each sample of the two currents.",
                      .most = 100});
  binder.bind(
      jitter,
      {.name = "jitter",
       .unit = Unit::kSeconds,
       .help =
           "RMS of the error in each sample's time. It delays the trace by three times as much.",
       .most = 100e-6});
  binder.bind(bits, {.name = "bits",
                     .unit = Unit::kBits,
                     .help = "Rounds the two currents to even levels from 0 to `full_scale`.",
                     .minimum = 1,
                     .maximum = 24});
  binder.bind(full_scale, {.name = "full_scale",
                           .unit = Unit::kAmperes,
                           .help = "The two currents are clipped at 0 and at this.",
                           .least = 1e-9,
                           .most = 1000});
  binder.bind(serial_baud,
              {.name = "serial_baud",
               .help = "Probes the serial line too, on which the console goes out at this rate.",
               .minimum = 1,
               .maximum = 1'000'000'000});
  if (bits && !full_scale)
    throw ParameterError("bits", R"(the levels need a range; set full_scale too, such as "10 mA")",
                         "full_scale");
}

Probe::Probe(const Settings& settings, std::uint64_t input_hertz, Signal signal, std::uint64_t seed)
    : settings_(for_signal(checked(settings), signal)),
      is_transparent_(settings_.sample_rate == input_hertz && !settings_.bandwidth &&
                      settings_.jitter == 0 && settings_.noise == 0 && !settings_.full_scale),
      front_end_(front_end(settings_, input_hertz, seed)),
      noise_(seed, static_cast<std::uint64_t>(signal)) {}

void Probe::feed(std::span<const float> input, std::vector<float>& samples) {
  const std::size_t before = samples.size();
  std::visit([&](auto& each) { each.feed(input, samples); }, front_end_);
  const auto fresh = std::span(samples).subspan(before);
  if (settings_.noise != 0) noise_.add(samples_, static_cast<float>(settings_.noise), fresh);
  quantise(fresh);
  samples_ += fresh.size();
}

void Probe::quantise(std::span<float> samples) const {
  if (!settings_.full_scale) return;
  const auto top = static_cast<float>(*settings_.full_scale);
  for (float& sample : samples) sample = std::min(std::max(sample, 0.0F), top);
  if (!settings_.bits) return;
  const double step = static_cast<double>(top) / ((1 << *settings_.bits) - 1);
  const double levels_per_ampere = 1 / step;
  for (float& sample : samples) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and this vectorises.
    const auto level = static_cast<std::int32_t>(sample * levels_per_ampere + 0.5);
    sample = static_cast<float>(level * step);
  }
}

}  // namespace tandem
