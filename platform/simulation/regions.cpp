#include "platform/simulation/regions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/simulation/functions.hpp"

namespace tandem {

void RegionMeter::Tally::close(std::uint64_t cycle, const EnergyAccounts& energy) {
  if (!open) return;
  const std::uint64_t taken = cycle - open->start;
  min_cycles = count == 0 ? taken : std::min(min_cycles, taken);
  max_cycles = std::max(max_cycles, taken);
  stack_bytes = std::max(stack_bytes, open->frame.entry.pointer - open->lowest_stack);
  cycles += taken;
  stalled_seconds += energy.stalled_seconds(open->start, cycle);
  ++count;
  open.reset();
}

RegionMeter::Region RegionMeter::find(const Image& image, const Json& name) {
  Region region;
  // The labels that sw/drivers/region.h leaves.
  const std::string begin = fmt::format("__tandem_begin.{}.", name.text);
  const std::string end = fmt::format("__tandem_end.{}.", name.text);
  for (const Symbol& symbol : image.symbols().all()) {
    if (symbol.name.starts_with(begin))
      region.entries[symbol.address] = symbol.address + symbol.size;
    if (symbol.name.starts_with(end)) region.ends.insert(symbol.address);
  }
  if (region.entries.empty() != region.ends.empty()) {
    name.refuse(fmt::format(
        "{} marks only one edge of this span; use both REGION_BEGIN and REGION_END", image.name()));
  }
  if (!region.entries.empty()) return region;

  for (const std::uint32_t address : entries_of(name.text, name, image))
    region.entries[address] = address;

  return region;
}

void RegionMeter::add(const Image& image, const Json& name) {
  Region& region = regions_.emplace_back(find(image, name));
  region.energy = EnergyAccounts(meter_, core_.clock(), 1);
  tallies_.emplace_back();
  for (const auto& [entry, start] : region.entries) {
    core_.watch(entry);
    core_.watch(start);
  }
  for (const std::uint32_t address : region.ends) core_.watch(address);
}

void RegionMeter::executing(std::uint32_t pc) {
  for (std::size_t index = 0; index < regions_.size(); ++index) {
    const Region& region = regions_[index];
    const auto entry = region.entries.find(pc);
    if (tallies_[index].open || entry == region.entries.end()) continue;
    CallFrame frame = core_.call_frame();
    // A call may have pushed its return address, but no call begins a span.
    if (!region.ends.empty()) frame.entry = core_.stack();
    tallies_[index].open =
        Call{.start = core_.state().cycles,
             .frame = frame,
             .lowest_stack = core_.stack().pointer,
             .true_start = entry->second == pc ? std::nullopt : std::optional(entry->second)};
    if (entry->second == pc) region.energy.open(0, core_.state().cycles);
    if (region.ends.empty()) core_.watch(frame.return_address);
  }
}

void RegionMeter::reached(std::uint32_t pc) {
  if (regions_.empty()) return;
  const StackPosition now = core_.stack();
  for (std::size_t index = 0; index < regions_.size(); ++index) {
    std::optional<Call>& call = tallies_[index].open;
    if (!call) continue;
    if (now.stack == call->frame.entry.stack)
      call->lowest_stack = std::min(call->lowest_stack, now.pointer);
    const EnergyAccounts& energy = regions_[index].energy;
    if (call->true_start == pc) {
      energy.open(0, core_.state().cycles);
      call->start = core_.state().cycles;
      call->true_start.reset();
    }
    const auto& ends = regions_[index].ends;
    if (ends.empty() ? call->frame.has_returned(pc, now) : ends.contains(pc)) {
      if (on_close) on_close(index, call->start, core_.state().cycles);
      if (!call->true_start) energy.close(0, core_.state().cycles);
      tallies_[index].close(core_.state().cycles, energy);
    }
  }
}

std::uint32_t RegionMeter::stack_alarm() const {
  std::uint32_t alarm = 0;
  for (const Tally& tally : tallies_) {
    if (tally.open) alarm = std::max(alarm, tally.open->lowest_stack);
  }
  return alarm;
}

Json RegionMeter::report(std::size_t index) const {
  Tally tally = tallies_[index];
  const bool unfinished = tally.open.has_value();
  const EnergyAccounts& energy = regions_[index].energy;
  tally.close(core_.present_state().cycles, energy);
  Json entry = Json::object();
  entry.set("count", Json::integer(tally.count));
  entry.set("cycles", Json::integer(tally.cycles));
  entry.set("time_s", Json::real(core_.clock().seconds(tally.cycles) + tally.stalled_seconds));
  energy.report(entry, "energy_j", 0, tally.cycles);
  entry.set("min_cycles", Json::integer(tally.min_cycles));
  entry.set("max_cycles", Json::integer(tally.max_cycles));
  entry.set("stack_bytes", Json::integer(tally.stack_bytes));
  if (unfinished) entry.set("unfinished", Json::boolean(true));
  return entry;
}

}  // namespace tandem
