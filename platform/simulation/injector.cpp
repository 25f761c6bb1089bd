#include "platform/simulation/injector.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "models/memory/memory.hpp"

namespace tandem {
namespace {

std::uint32_t with_fault(std::uint32_t value, std::uint32_t mask, InjectionKind kind) {
  if (kind == InjectionKind::kFlip) return value ^ mask;
  return kind == InjectionKind::kStuckAtOne ? value | mask : value & ~mask;
}

/// Each of these three says whether anything has changed.
bool strike_register(Program& main, std::size_t index, const Injection& fault) {
  Core& core = main.view().core;
  std::uint32_t mask = 0;
  for (const unsigned bit : fault.bits) mask |= 1U << bit;
  const auto [name, value] = core.registers()[index];
  const std::uint32_t wanted = with_fault(value, mask, fault.kind);
  if (wanted == value) return false;
  CoreState& state = core.state();
  const CoreState before = state;
  core.set_register(name, wanted);
  // Some bits do not exist, such as the lowest of the pc.
  if (core.registers()[index].second == value) {
    state = before;
    return false;
  }
  state.asleep = before.asleep;
  // Else it would depend on the engine whether the regions see a stack pointer that has fallen.
  main.observer().reached(core.pc());
  return true;
}

bool strike_byte(const InjectionTarget::Bytes& bytes, std::uint32_t offset, std::uint32_t mask,
                 InjectionKind kind) {
  const std::uint32_t address = bytes.address + offset;
  if (bytes.is_internal) {
    std::uint8_t& byte = bytes.core->internal_ram()[address];
    const auto wanted = static_cast<std::uint8_t>(with_fault(byte, mask, kind));
    return std::exchange(byte, wanted) != wanted;
  }
  std::uint8_t byte = 0;
  bytes.core->memory().peek(address, {&byte, 1});
  const auto wanted = static_cast<std::uint8_t>(with_fault(byte, mask, kind));
  // A write to code makes the cores decode anew.
  if (wanted != byte) bytes.core->memory().poke(address, {&wanted, 1});
  return wanted != byte;
}

bool strike_bits(Program& main, const Injection& fault) {
  if (const auto* named = std::get_if<InjectionTarget::CoreRegister>(&fault.target.place))
    return strike_register(main, named->index, fault);
  const auto& bytes = std::get<InjectionTarget::Bytes>(fault.target.place);
  bool changed = false;
  for (auto bit = fault.bits.begin(); bit != fault.bits.end();) {
    const std::uint32_t offset = *bit / 8;
    std::uint32_t mask = 0;
    for (; bit != fault.bits.end() && *bit / 8 == offset; ++bit) mask |= 1U << (*bit % 8);
    changed |= strike_byte(bytes, offset, mask, fault.kind);
  }
  return changed;
}

std::vector<Injection::Cell> cells_of(const Chip& chip, const InjectionTarget::Bytes& bytes,
                                      const std::vector<unsigned>& bits) {
  const auto view = std::ranges::find_if(
      chip.cores(), [&](const CoreView& each) { return &each.core == bytes.core; });
  std::vector<Injection::Cell> cells;
  for (const MapEntry& entry : view->memory_map) {
    const auto component = std::ranges::find_if(
        chip.components(), [&](const auto& each) { return each->basename() == entry.name(); });
    auto* memory = dynamic_cast<Memory*>(component->get());
    for (const unsigned bit : bits) {
      const std::uint64_t offset = std::uint64_t{bytes.address} + bit / 8 - entry.base;
      if (memory != nullptr && offset < entry.size)
        cells.push_back({memory, offset, static_cast<std::uint8_t>(1U << bit % 8)});
    }
  }
  return cells;
}

Upset::Kind as_upset(InjectionKind kind) {
  if (kind == InjectionKind::kFlip) return Upset::Kind::kFlip;
  return kind == InjectionKind::kStuckAtOne ? Upset::Kind::kStuckAtOne : Upset::Kind::kStuckAtZero;
}

}  // namespace

void Injector::add(Injection fault, const Chip& chip) {
  const Clock& main_clock = chip.cores().front().core.clock();
  if (const auto* datapath = std::get_if<InjectionTarget::Datapath>(&fault.target.place)) {
    // No run gets so far, and the time would overflow.
    if (fault.cycle > main_clock.cycles_covering(sc_core::sc_time::from_value(1ULL << 63))) return;
    datapath->model->upset(
        {.cycle = datapath->clock->cycles_covering(main_clock.duration(fault.cycle)),
         .part = datapath->part,
         .kind = as_upset(fault.kind),
         .bits = std::move(fault.bits)});
    return;
  }
  const auto* bytes = std::get_if<InjectionTarget::Bytes>(&fault.target.place);
  if (bytes != nullptr && !bytes->is_internal && fault.kind != InjectionKind::kFlip)
    fault.cells = cells_of(chip, *bytes, fault.bits);
  const auto place =
      std::ranges::lower_bound(pending_, fault.cycle, std::greater(), &Injection::cycle);
  pending_.insert(place, std::move(fault));
}

std::uint64_t Injector::next_cycle() const {
  if (!stuck_.empty()) return struck_at_ + 1;
  return pending_.empty() ? std::numeric_limits<std::uint64_t>::max() : pending_.back().cycle;
}

void Injector::strike(Program& main) {
  CoreState& state = main.view().core.state();
  struck_at_ = state.cycles;
  bool changed = false;
  for (; !state.stop && !pending_.empty() && pending_.back().cycle <= state.cycles;
       pending_.pop_back()) {
    Injection& fault = pending_.back();
    if (fault.kind == InjectionKind::kSkip) {
      main.skip_an_instruction();
      changed = true;
    } else if (fault.kind == InjectionKind::kFlip) {
      changed |= strike_bits(main, fault);
    } else if (!fault.cells.empty()) {
      const std::uint8_t levels = fault.kind == InjectionKind::kStuckAtOne ? 0xFF : 0;
      for (const auto& [memory, offset, mask] : fault.cells) memory->stick(offset, mask, levels);
      changed = true;
    } else {
      stuck_.push_back(std::move(fault));
    }
  }
  for (const Injection& fault : stuck_) changed |= strike_bits(main, fault);
  if (!changed) return;
  // A jump to itself may no longer be taken.
  state.spin_period = 0;
  state.ends_empty_turn = false;
}

}  // namespace tandem
