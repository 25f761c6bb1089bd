#include "models/cpu/translator/page_table.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tandem::translator {

PageTable::PageTable(DirectMemory& memory) : memory_(memory) {
  memory.on_shortcut = std::bind_front(&PageTable::copy, this);
  memory.renew_shortcuts(tlm::TLM_READ_COMMAND);
  memory.renew_shortcuts(tlm::TLM_WRITE_COMMAND);
}

void PageTable::copy(std::uint32_t address, tlm::tlm_command command) {
  const DirectMemory::Shortcut& shortcut = memory_.shortcut(address, command);
  const bool writing = command == tlm::TLM_WRITE_COMMAND;
  const std::size_t page = address >> DirectMemory::kPageBits;
  const std::uintptr_t first = page << DirectMemory::kPageBits;
  const std::uintptr_t distance =
      shortcut.host == nullptr ? 0 : reinterpret_cast<std::uintptr_t>(shortcut.host) - first;
  std::memcpy(&columns_[distances(writing) + 8 * page], &distance, sizeof distance);
  if (distance == 0) return;

  columns_[kRoutes + page] = shortcut.route;
  for (std::size_t index = 0; index < shortcut.cycles.counts.size(); ++index) {
    const std::uint8_t count = columns_[cycles(writing, index) + page] =
        shortcut.cycles.counts[index];
    Bounds& bounds = bounds_[writing ? 1 : 0][index];
    widened_ = widened_ || count < bounds.least || count > bounds.most;
    bounds = {.least = std::min(bounds.least, count), .most = std::max(bounds.most, count)};
  }
  constexpr std::size_t kMostWaiting = 1024;
  if (!writing && newly_readable_.size() < kMostWaiting) newly_readable_.push_back(address);
  settled_ = false;
}

bool PageTable::settle_changes() {
  // A Reach may touch a neighbouring page, which the firmware itself never asks for.
  for (const std::uint32_t address : std::exchange(newly_readable_, {})) {
    memory_.window(address - DirectMemory::kPageBytes, tlm::TLM_READ_COMMAND);
    memory_.window(address + DirectMemory::kPageBytes, tlm::TLM_READ_COMMAND);
  }
  newly_readable_.clear();
  settled_ = true;
  return !std::exchange(widened_, false);
}

}  // namespace tandem::translator
