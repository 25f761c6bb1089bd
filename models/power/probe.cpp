#include "models/power/probe.hpp"

namespace tandem {

void Probe::Settings::declare(ParameterBinder& binder) {
  binder.bind(sample_rate, {.name = "sample_rate", .unit = Unit::kHertz, .help = "By default the clock of \"cpu\".", .minimum = 1, .maximum = 10'000'000'000});
  binder.bind(serial_baud, {.name = "serial_baud", .help = "Probes the serial line too, on which the console goes out at this rate.", .minimum = 1, .maximum = 1'000'000'000});
}

Probe::Probe(const Settings& settings, std::uint64_t input_hertz, Signal /*signal*/, std::uint64_t /*seed*/)
    : is_transparent_(settings.sample_rate == input_hertz), resampler_(input_hertz, settings.sample_rate.value_or(input_hertz)) {}

void Probe::feed(std::span<const float> input, std::vector<float>& samples) { resampler_.feed(input, samples); }

}  // namespace tandem
