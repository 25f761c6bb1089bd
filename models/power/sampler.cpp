#include "models/power/sampler.hpp"

#include <algorithm>

namespace tandem {
namespace {

using Wide = __uint128_t;

/// Enough to pay for a call into a script.
constexpr std::size_t kSamplesAtOnce = 4096;
/// A probe may make many samples of a step, and they must not pile up.
constexpr std::size_t kMostAtOnce = 4 * kSamplesAtOnce;

Signals cut(const Signals& all, std::size_t first, std::size_t count) {
  const auto part = [=](auto signal) {
    return signal.empty() ? signal : signal.subspan(first, count);
  };
  Signals signals{.chip = part(all.chip),
                  .pin = part(all.pin),
                  .core = part(all.core),
                  .serial = part(all.serial),
                  .pc = part(all.pc)};
  for (const auto share : all.components) signals.components.push_back(part(share));
  return signals;
}

}  // namespace

Sampler::Sampler(const Probe::Settings& settings, std::uint64_t step_hertz, std::uint64_t seed,
                 std::size_t components, bool is_gated, std::optional<float> ideal_volts)
    : step_hertz_(step_hertz),
      sample_hertz_(settings.sample_rate.value_or(step_hertz)),
      ideal_volts_(ideal_volts),
      open_spans_(is_gated ? 0 : 1) {
  using enum Probe::Signal;
  for (const Probe::Signal signal : {kChipCurrent, kPinCurrent})
    channels_.push_back({Probe(settings, step_hertz, signal, seed)});
  channels_.resize(kComponents + components, {Probe(settings, step_hertz, kClean, seed)});
  if (settings.serial_baud)
    line_.emplace(static_cast<double>(step_hertz) / static_cast<double>(*settings.serial_baud));
}

void Sampler::gate(std::uint64_t step, int change) {
  edges_[static_cast<std::uint64_t>(Wide{step} * sample_hertz_ / step_hertz_)] += change;
}

void Sampler::print(std::uint64_t step, std::string_view text) {
  if (line_) line_->send(step, text);
}

void Sampler::feed(const Signals& steps, const SampleSink& sink) {
  const std::size_t most = std::max<std::uint64_t>(1, kMostAtOnce * step_hertz_ / sample_hertz_);
  for (std::size_t first = 0; first < steps.chip.size(); first += most) {
    const std::size_t count = std::min(most, steps.chip.size() - first);
    const bool goes_at_once = step_hertz_ == sample_hertz_ && count >= kSamplesAtOnce;
    if (goes_at_once) deliver(sink);
    probe(cut(steps, first, count), goes_at_once);
    if (waiting() >= kSamplesAtOnce) deliver(sink);
  }
}

void Sampler::probe(const Signals& steps, bool may_borrow) {
  const auto through = [&](std::size_t place, std::span<const float> signal) {
    Channel& channel = channels_[place];
    if (may_borrow && channel.probe.is_transparent()) {
      channel.borrowed = signal;
    } else {
      channel.probe.feed(signal, channel.samples);
    }
  };
  if (Channel& chip = channels_[kChip], &pin = channels_[kPin];
      ideal_volts_ && !chip.probe.is_transparent()) {
    chip.probe.feed_with(pin.probe, steps.chip, chip.samples, pin.samples);
  } else {
    through(kChip, steps.chip);
    through(kPin, steps.pin);
  }
  if (!ideal_volts_) through(kCore, steps.core);
  if (line_) {
    line_volts_.resize(steps.core.size());
    line_->render(steps.core, line_volts_);
    through(kSerial, line_volts_);
  }
  for (std::size_t index = 0; index < steps.components.size(); ++index)
    through(kComponents + index, steps.components[index]);
  // A sample has the pc of its last step.
  if (step_hertz_ == sample_hertz_ && !steps.pc.empty())
    pc_.insert(pc_.end(), steps.pc.begin(), steps.pc.begin() + std::ssize(steps.chip));
  while (!steps.pc.empty() && pc_.size() < waiting()) {
    const Wide end = Wide{delivered_ + pc_.size() + 1} * step_hertz_;
    pc_.push_back(steps.pc[static_cast<std::uint64_t>((end - 1) / sample_hertz_) - steps_]);
  }
  steps_ += steps.chip.size();
}

void Sampler::deliver(const SampleSink& sink) {
  if (waiting() == 0) return;
  Signals samples{.chip = channels_[kChip].waiting(),
                  .pin = channels_[kPin].waiting(),
                  .core = channels_[kCore].waiting(),
                  .serial = channels_[kSerial].waiting(),
                  .pc = pc_};
  if (ideal_volts_) {
    steady_volts_.resize(std::max(steady_volts_.size(), waiting()), *ideal_volts_);
    samples.core = std::span(steady_volts_).first(waiting());
  }
  for (std::size_t place = kComponents; place < channels_.size(); ++place)
    samples.components.push_back(channels_[place].waiting());
  hand_over(samples, sink);
  for (Channel& channel : channels_) {
    channel.samples.clear();
    channel.borrowed = {};
  }
  pc_.clear();
}

void Sampler::hand_over(const Signals& samples, const SampleSink& sink) {
  const std::uint64_t end = delivered_ + samples.chip.size();
  for (std::uint64_t at = delivered_; at < end;) {
    for (; !edges_.empty() && edges_.begin()->first <= at; edges_.erase(edges_.begin()))
      open_spans_ += edges_.begin()->second;
    const std::uint64_t until = edges_.empty() ? end : std::min(end, edges_.begin()->first);
    if (open_spans_ > 0) sink(at, cut(samples, at - delivered_, until - at));
    at = until;
  }
  delivered_ = end;
}

}  // namespace tandem
