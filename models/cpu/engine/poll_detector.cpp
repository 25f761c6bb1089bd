#include "models/cpu/engine/poll_detector.hpp"

#include <algorithm>

namespace tandem {
namespace {

/// A turn with more than these is work.
constexpr unsigned kMostLoads = 16;
constexpr unsigned kMostStores = 64;

}  // namespace

std::optional<std::uint64_t> PollDetector::before_load(CoreState& state) {
  if (!anchor_ || !anchor_->has_registers_of(state)) {
    if (anchor_ && ++loads_ < patience_) return std::nullopt;
    if (anchor_) patience_ = std::min(2 * patience_, kMostLoads);
    wants_stores_ = false;
    mark(state);
    return std::nullopt;
  }
  if (!wants_stores_) {
    // The anchor stays, so that this turn counts once the next has shown what it stores.
    wants_stores_ = true;
    loads_ = 0;
    return std::nullopt;
  }
  std::optional<std::uint64_t> began;
  if (written_.changes_nothing()) {
    state.polling_cycles += state.working_cycles() - anchor_->working_cycles();
    began = anchor_->cycles;
  }
  mark(state);
  return began;
}

void PollDetector::mark(const CoreState& state) {
  anchor_ = state;
  loads_ = 0;
  stores_ = 0;
  written_.clear();
}

void PollDetector::before_store(std::uint32_t address, std::span<const std::uint8_t> old,
                                std::uint32_t value) {
  if (++stores_ > kMostStores) return forget();
  written_.before_store(address, old, value);
}

bool PollDetector::repeats(const PollDetector& earlier, const Progress& turn) const {
  if (loads_ != earlier.loads_ || patience_ != earlier.patience_ ||
      wants_stores_ != earlier.wants_stores_ || stores_ != earlier.stores_ ||
      written_ != earlier.written_)
    return false;
  if (!anchor_ || !earlier.anchor_) return !anchor_ && !earlier.anchor_;
  const Progress moved = anchor_->since(*earlier.anchor_);
  // It stays behind in a loop without loads over the bus.
  return moved == Progress{} || (moved == turn && anchor_->has_registers_of(*earlier.anchor_));
}

std::optional<std::uint64_t> PollDetector::skip(const PollDetector& earlier,
                                                const Progress& turns) {
  if (!anchor_ || !earlier.anchor_ || anchor_->cycles == earlier.anchor_->cycles)
    return std::nullopt;
  const std::uint64_t began = anchor_->cycles;
  anchor_->add(turns);
  return turns.polling_cycles != 0 ? std::optional(began) : std::nullopt;
}

void PollDetector::forget() {
  anchor_.reset();
  patience_ = 1;
  wants_stores_ = false;
}

}  // namespace tandem
