#include "models/power/probe.hpp"

#include <algorithm>

#include "models/base/error.hpp"

namespace tandem {
namespace {

constexpr std::uint64_t kMostHertz = 10'000'000'000;
/// The streams before it are the signals' noise.
constexpr std::uint64_t kJitterStream = 256;
/// Inputs that stay in the first cache from one stage to the next.
constexpr std::size_t kPiece = 1024;

Digitiser digitiser(const Probe::Settings& settings, Probe::Signal signal, std::uint64_t seed) {
  const ProbeNoise noise(seed, static_cast<std::uint64_t>(signal));
  if (signal == Probe::Signal::kClean) return {0, noise, std::nullopt, std::nullopt};
  return {settings.noise, noise, settings.full_scale, settings.bits};
}

std::variant<Resampler, ProbeFilter, ProbeFrontEnd> front_end(const Probe::Settings& settings,
                                                              std::uint64_t input_hertz,
                                                              std::uint64_t seed) {
  const std::uint64_t rate = settings.sample_rate.value_or(input_hertz);
  if (settings.jitter == 0) {
    if (!settings.bandwidth) return Resampler(input_hertz, rate);
    if (input_hertz % rate == 0 || rate % input_hertz == 0)
      return ProbeFilter(input_hertz, rate, *settings.bandwidth);
  }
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
    : front_end_(front_end(checked(settings), input_hertz, seed)),
      digitiser_(digitiser(settings, signal, seed)) {}

bool Probe::has_no_front_end() const {
  const auto* resampler = std::get_if<Resampler>(&front_end_);
  return resampler != nullptr && resampler->is_transparent();
}

void Probe::through_front_end(std::span<const float> input, const auto& take) {
  for (std::size_t first = 0; first < input.size(); first += kPiece) {
    const auto piece = input.subspan(first, std::min(kPiece, input.size() - first));
    if (has_no_front_end()) {
      take(piece);
    } else {
      std::visit([&](auto& each) { each.feed(piece, piece_); }, front_end_);
      take(piece_);
      piece_.clear();
    }
  }
}

void Probe::feed(std::span<const float> input, Samples& samples) {
  if (digitiser_.is_transparent())
    return std::visit([&](auto& each) { each.feed(input, samples); }, front_end_);
  through_front_end(input, [&](std::span<const float> piece) { digitiser_.feed(piece, samples); });
}

void Probe::feed_with(Probe& twin, std::span<const float> input, Samples& samples, Samples& twins) {
  through_front_end(input, [&](std::span<const float> piece) {
    digitiser_.feed(piece, samples);
    twin.digitiser_.feed(piece, twins);
  });
}

}  // namespace tandem
