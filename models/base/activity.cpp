#include "models/base/activity.hpp"

#include <algorithm>
#include <cmath>

namespace tandem {
namespace {

/// Moves `from` onto `to`, and gives its sum.
std::int64_t move_onto(std::span<Femtojoules> from, Femtojoules* __restrict to) {
  std::int64_t total = 0;
  for (std::size_t at = 0; at < from.size(); ++at) {
    to[at] += from[at];
    total += static_cast<std::uint32_t>(from[at]);
    from[at] = 0;
  }
  return total;
}

void raise(std::span<Femtojoules> cycles, Femtojoules level) {
  for (Femtojoules& each : cycles) each += level;
}

}  // namespace

Activity::Activity(const PowerType& type, PowerSettings settings)
    : type_(type),
      settings_(std::move(settings)),
      doing_(type.idle_joules && !type.sleep_joules ? Doing::kIdle : Doing::kWorking) {
  set_area(0);
}

void Activity::set_area(std::uint64_t gates) {
  const double size = type_.by_area ? static_cast<double>(gates) : 1;
  coefficients_ = {
      .static_watts = settings_.static_watts.value_or(size * type_.static_watts),
      .level_joules = {settings_.clock_joules.value_or(size * type_.clock_joules),
                       settings_.idle_joules.value_or(size * type_.idle_joules.value_or(0)),
                       settings_.sleep_joules.value_or(size * type_.sleep_joules.value_or(0))},
      .access_joules = settings_.access_joules.value_or(type_.access_joules)};
}

double Activity::joules_of(const SourceType& source) const {
  const auto given = settings_.sources.find(source.name);
  return given == settings_.sources.end() ? source.joules
                                          : given->second.joules.value_or(source.joules);
}

void Activity::connect(Source& source, const SourceType& type, unsigned bits) {
  const auto given = settings_.sources.find(type.name);
  source =
      Source(joules_of(type), given == settings_.sources.end() ? SourceSettings{} : given->second);
  sources_.push_back(&source);
  most_source_joules_ += bits * source.most_joules();
}

Source& Activity::shared(std::string_view name, unsigned bits) {
  const auto [source, is_new] = shared_.try_emplace(name);
  const auto declared = std::ranges::find(type_.sources, name, &SourceType::name);
  if (is_new && declared != type_.sources.end()) connect(source->second, *declared, bits);
  return source->second;
}

Femtojoules Activity::access() const {
  return static_cast<Femtojoules>(std::lround(coefficients_.access_joules / kFemto));
}

double Activity::most_joules() const {
  return std::ranges::max(coefficients_.level_joules) + most_source_joules_ +
         coefficients_.access_joules;
}

Activity::Channel& Activity::channel_for(Activity& other) {
  const auto known = std::ranges::find(channels_, &other, &Channel::owner);
  return known != channels_.end() ? *known : channels_.emplace_back(Channel{.owner = &other});
}

void Activity::open(Channel& channel) {
  if (channel.ring != nullptr) return;
  channel.storage.resize(kRingCycles);
  channel.ring = muted_ ? muted_ring_.data() : channel.storage.data();
}

void Activity::mute(bool muted) {
  muted_ = muted;
  muted_ring_.resize(kRingCycles);
  for (Channel& channel : channels_) {
    if (channel.ring != nullptr) channel.ring = muted ? muted_ring_.data() : channel.storage.data();
  }
}

void Activity::add_elsewhere(Channel& channel, std::uint64_t cycle, Femtojoules energy) {
  if (muted_ || energy == 0) return;
  open(channel);
  if (cycle < drained_ + kRingCycles) return add_near(channel, std::max(cycle, drained_), energy);
  beyond_ring_.push_back({&channel, cycle, energy});
}

void Activity::set_doing(std::uint64_t cycle, Doing doing) {
  if (doing != (changes_.empty() ? doing_ : changes_.back().doing))
    changes_.push_back({cycle, doing});
}

Femtojoules Activity::level() const {
  return static_cast<Femtojoules>(
      std::lround(coefficients_.level_joules.at(static_cast<std::size_t>(doing_)) / kFemto));
}

Femtojoules Activity::drain_levels(std::span<Femtojoules> sum, std::span<Femtojoules> part) {
  const std::uint64_t end = drained_ + sum.size();
  if (part.empty() && (changes_.empty() || changes_.front().cycle >= end)) {
    credited_ += level() * std::ssize(sum);
    return level();
  }
  for (std::uint64_t cycle = drained_; cycle < end;) {
    for (; !changes_.empty() && changes_.front().cycle <= cycle; changes_.pop_front())
      doing_ = changes_.front().doing;
    const std::uint64_t length =
        (changes_.empty() ? end : std::min(end, changes_.front().cycle)) - cycle;
    const Femtojoules each = level();
    raise(sum.subspan(cycle - drained_, length), each);
    if (!part.empty()) raise(part.subspan(cycle - drained_, length), each);
    credited_ += each * static_cast<std::int64_t>(length);
    cycle += length;
  }
  return 0;
}

std::uint32_t Activity::location_at(std::uint64_t cycle) {
  while (locations_.size() > 1 && locations_[1].first <= cycle) locations_.pop_front();
  return locations_.empty() ? 0 : locations_.front().second;
}

Activity::Drained Activity::drain(std::span<Femtojoules> sum, const PartOf& part) {
  catch_up(drained_ + sum.size());
  const std::int64_t before = credited_;
  Drained drained{.steady = drain_levels(sum, part ? part(*this) : std::span<Femtojoules>())};
  drained.total = credited_ - before;
  const std::size_t start = drained_ % kRingCycles;
  const std::size_t before_turn = std::min(sum.size(), kRingCycles - start);
  for (Channel& channel : channels_) {
    if (channel.storage.empty()) continue;
    const std::span<Femtojoules> ring = channel.storage;
    if (part) {
      const std::span<Femtojoules> its = part(*channel.owner);
      for (std::size_t at = 0; at < its.size(); ++at) its[at] += ring[(start + at) % kRingCycles];
    }
    const std::int64_t moved =
        move_onto(ring.subspan(start, before_turn), sum.data()) +
        move_onto(ring.first(sum.size() - before_turn), sum.data() + before_turn);
    channel.owner->credited_ += moved;
    drained.total += moved;
  }
  drained_ += sum.size();
  std::erase_if(beyond_ring_, [this](const Stamp& stamp) {
    const bool fits = stamp.cycle < drained_ + kRingCycles;
    if (fits) add_near(*stamp.channel, stamp.cycle, stamp.energy);
    return fits;
  });
  return drained;
}

Activity::State Activity::save() {
  State state{.lines = {},
              .stamps = beyond_ring_,
              .doing = doing_,
              .changes = changes_,
              .drained = drained_,
              .credited = credited_};
  for (const Source* source : sources_) state.lines.push_back(source->last());
  for (Channel& channel : channels_) {
    if (channel.storage.empty()) continue;
    for (std::uint64_t cycle = drained_; cycle < drained_ + kRingCycles; ++cycle) {
      if (const Femtojoules energy = channel.storage[cycle % kRingCycles]; energy != 0)
        state.stamps.push_back({&channel, cycle, energy});
    }
  }
  return state;
}

void Activity::restore(const State& state) {
  mute(false);
  for (std::size_t index = 0; index < sources_.size(); ++index)
    sources_[index]->set_last(state.lines.at(index));
  for (Channel& channel : channels_) std::ranges::fill(channel.storage, 0);
  beyond_ring_.clear();
  locations_.clear();
  doing_ = state.doing;
  changes_ = state.changes;
  drained_ = state.drained;
  credited_ = state.credited;
  for (const Stamp& stamp : state.stamps) add(*stamp.channel, stamp.cycle, stamp.energy);
}

}  // namespace tandem
