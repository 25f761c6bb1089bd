#include "models/cpu/arm7tdmi/modes.hpp"

#include <algorithm>
#include <array>

#include "models/cpu/arm7tdmi/state.hpp"

namespace tandem::arm {
namespace {

// A mode's bank is its index here, modulo 6: System shares User's.
constexpr std::array kModes{kUser, kFiq, kIrq, kSupervisor, kAbort, kUndefined, kSystem};
constexpr unsigned kBankCount = 6;
constexpr unsigned kFiqBank = 1;
constexpr std::array kBankedSlots{kSp, kLr, kSpsr};

struct Entry {
  std::uint32_t vector;
  Mode mode;
  /// The link is this far past the instruction; 0 means the next one, whatever its size.
  std::uint32_t link_offset;
};

// In the order of Exception.
constexpr std::array<Entry, 6> kEntries{{
    {.vector = 0x04, .mode = kUndefined, .link_offset = 0},
    {.vector = 0x08, .mode = kSupervisor, .link_offset = 0},
    {.vector = 0x0C, .mode = kAbort, .link_offset = 4},
    {.vector = 0x10, .mode = kAbort, .link_offset = 8},
    {.vector = 0x18, .mode = kIrq, .link_offset = 4},
    {.vector = 0x1C, .mode = kFiq, .link_offset = 4},
}};

unsigned bank_of(std::uint32_t mode) {
  // A table, since a profile asks at each call and return.
  static constexpr auto kBankOfMode = [] {
    std::array<std::uint8_t, kModeBits + 1> banks{};
    for (std::uint32_t each = 0; each < banks.size(); ++each) {
      const auto place = std::ranges::find(kModes, each) - kModes.begin();
      banks[each] = static_cast<std::uint8_t>(place % kBankCount);
    }
    return banks;
  }();
  return kBankOfMode[mode & kModeBits];
}

void swap_banks(CoreState& state, unsigned from, unsigned to) {
  auto& slots = state.slots;
  for (unsigned i = 0; i < kBankedSlots.size(); ++i) {
    slots[kBanks + 3 * from + i] = slots[kBankedSlots[i]];
    slots[kBankedSlots[i]] = slots[kBanks + 3 * to + i];
  }
  if ((from == kFiqBank) != (to == kFiqBank)) {
    std::swap_ranges(&slots[8], &slots[kSp], &slots[kOtherHighRegisters]);
  }
}

}  // namespace

std::uint32_t cpsr(const CoreState& state) {
  const auto& slots = state.slots;
  return (slots[kNegative] & 1U << 31) | (slots[kNonzero] == 0 ? 1U << 30 : 0) |
         slots[kCarry] << 29 | (slots[kOverflow] >> 31) << 28 |
         (is_thumb(state.location) ? kThumbBit : 0) | slots[kControl];
}

void set_cpsr(CoreState& state, std::uint32_t value) {
  auto& slots = state.slots;
  slots[kNegative] = value;
  slots[kNonzero] = ~value & 1U << 30;
  slots[kCarry] = value >> 29 & 1;
  slots[kOverflow] = value << 3;

  std::uint32_t mode = value & kModeBits;
  if (std::ranges::count(kModes, mode) == 0) mode = slots[kControl] & kModeBits;
  swap_banks(state, bank(state), bank_of(mode));
  slots[kControl] = (value & (kIrqMasked | kFiqMasked)) | mode;
}

unsigned bank(const CoreState& state) { return bank_of(state.slots[kControl] & kModeBits); }

Slot user_slot(const CoreState& state, unsigned number) {
  const unsigned present = bank(state);
  if (present != 0 && (number == kSp || number == kLr))
    return static_cast<Slot>(kBanks + number - kSp);
  if (present == kFiqBank && number >= 8 && number < kSp)
    return static_cast<Slot>(kOtherHighRegisters + number - 8);
  return static_cast<Slot>(number);
}

std::uint32_t raise(CoreState& state, Exception exception) {
  const Entry& entry = kEntries.at(static_cast<std::size_t>(exception));
  const std::uint32_t before = cpsr(state);
  set_cpsr(state, (before & ~kModeBits) | entry.mode | kIrqMasked |
                      (exception == Exception::kFiq ? kFiqMasked : 0));

  const std::uint32_t address = address_of(state.location);
  const bool repeats = entry.link_offset != 0;
  const std::uint32_t link = address + (repeats ? entry.link_offset : size_at(state.location));
  state.slots[kSpsr] = before;
  state.slots[kLr] = state.slots[kExceptionLink] = link;
  state.slots[kExceptionReturn] = repeats ? address : link;
  return entry.vector;
}

}  // namespace tandem::arm
