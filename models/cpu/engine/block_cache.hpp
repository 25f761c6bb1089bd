#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "models/cpu/engine/batches.hpp"
#include "models/cpu/engine/core.hpp"
#include "models/cpu/engine/step.hpp"

namespace tandem {

/// Decodes runs of instructions into blocks of steps, and keeps them.
///
/// A block goes on past conditional branches. It ends at an unconditional jump and at the end of a
/// page. `Handlers` supplies the functions that run its steps.
template <class Isa, class Handlers>
class BlockCache {
 public:
  using Step = tandem::Step<Isa>;

  BlockCache(Core& core, Isa isa) : core_(core), isa_(isa) { clear(); }

  /// That of new steps.
  std::int64_t patience = std::numeric_limits<std::int64_t>::max();

  /// The fast look-up for indirect jumps, among the steps that `find` has given lately.
  const Step* recent(std::uint32_t location) const {
    const Recent& entry = recent_[recent_index(location)];
    return entry.location == location ? entry.step : nullptr;
  }

  /// Null unless the memory there promises to say when the code changes.
  const Step* find(std::uint32_t location) {
    location = wrapped(location);
    const Step* step = recent(location);
    if (step == nullptr) step = within_a_block(location);
    if (step == nullptr) step = new_block(location);
    recent_[recent_index(location)] = {.location = location, .step = step};
    return step;
  }

  /// Sets a breakpoint, in every block that has the instruction.
  void watch(std::uint32_t address) {
    const std::uint32_t page = address & ~(DirectMemory::kPageBytes - 1);
    for (auto block = blocks_.lower_bound(page);
         block != blocks_.end() && Isa::address(block->first) <= address; ++block) {
      const auto step = std::ranges::find_if(block->second, [address](const Step& each) {
        return !each.is_marker && Isa::address(each.position.location) == address;
      });
      if (step == block->second.end()) continue;
      batches_.dissolve(block->second, Handlers::run_batch);
      step->handler = Handlers::leave;
    }
  }

  /// A block of one instruction, for code that cannot be kept. The next call overwrites it.
  const Step* single(std::uint32_t location, const MemoryPort::Fetched& fetched) {
    location = wrapped(location);
    single_.clear();
    append(single_, {.location = location, .retired = 0}, fetched.bits, fetched.cycles);
    single_.push_back(marker(
        Handlers::leave, {.location = location + Isa::size(fetched.bits, location), .retired = 1}));
    return single_.data();
  }

  const Batches<Isa>& batches() const { return batches_; }

  bool full() const { return steps_ > kMostSteps; }

  void clear() {
    blocks_.clear();
    batches_.clear();
    recent_.fill({});
    steps_ = 0;
  }

 private:
  static constexpr std::uint32_t kLongestBlock = 256;
  static constexpr std::size_t kMostSteps = 1 << 19;
  static constexpr std::size_t kRecentBlocks = 2048;

  struct Recent {
    std::uint32_t location = 0;
    const Step* step = nullptr;
  };

  /// The step that ends a block may lie beyond the code space, which keeps a block's steps sorted.
  static std::uint32_t wrapped(std::uint32_t location) {
    if constexpr (requires { Isa::wrapped(location); }) return Isa::wrapped(location);
    return location;
  }

  static std::size_t recent_index(std::uint32_t location) {
    return (location >> 1) % kRecentBlocks;
  }

  /// A block can be entered at any instruction, so a loop or an interrupt decodes nothing twice.
  const Step* within_a_block(std::uint32_t location) const {
    const auto after = blocks_.upper_bound(location);
    if (after == blocks_.begin()) return nullptr;
    const std::vector<Step>& block = std::prev(after)->second;
    auto step = std::ranges::lower_bound(block, location, {},
                                         [](const Step& each) { return each.position.location; });
    if (step != block.end() && step->is_marker) ++step;
    return step != block.end() && step->position.location == location && !step->is_marker ? &*step
                                                                                          : nullptr;
  }

  /// The instruction at `location`, if all of it lies in the window.
  std::optional<std::uint32_t> bits_at(const DirectMemory::Window& window,
                                       std::uint32_t location) const {
    const std::uint32_t address = core_.code_base() + Isa::address(location);
    if (address < window.first || address > window.last) return std::nullopt;
    std::uint32_t bits = 0;
    std::memcpy(&bits, window.at(address), std::min(window.last - address + 1, 4U));
    return window.holds(address, Isa::size(bits, location)) ? std::optional(bits) : std::nullopt;
  }

  const Step* new_block(std::uint32_t location) {
    const std::uint32_t first = core_.code_base() + Isa::address(location);
    const auto window = core_.memory().direct().window(first, tlm::TLM_READ_COMMAND);
    if (!window.guards_code) return nullptr;
    const unsigned width = Isa::fetch_bytes(location);
    const FetchCycles cycles{.nonsequential = window.cycles.of(width, Cycle::kNonsequential),
                             .sequential = window.cycles.of(width, Cycle::kSequential)};
    scratch_.clear();
    Position at{.location = location, .retired = 0};
    for (bool goes_on = true; goes_on && at.retired < kLongestBlock;) {
      const auto bits = bits_at(window, at.location);
      if (!bits) break;
      goes_on = append(scratch_, at, *bits, cycles);
      if (!goes_on) mark_empty_loop(window, scratch_.back());
      at = {.location = at.location + Isa::size(*bits, at.location), .retired = at.retired + 1};
    }
    if (scratch_.empty()) return nullptr;
    scratch_.push_back(marker(Handlers::run_on, at));
    batches_.gather(scratch_, Handlers::run_batch, Handlers::leave);
    core_.memory().direct().guard_code(first, at.location - location);
    steps_ += scratch_.size();
    return (blocks_[location] = scratch_).data();
  }

  /// Looks at the memory and not at the block, which may begin anywhere in the loop.
  void mark_empty_loop(const DirectMemory::Window& window, Step& last) {
    const std::uint32_t jump = last.position.location;
    const std::optional<std::uint32_t> head = Isa::plain_jump_target(last);
    if (!head || *head >= jump) return;
    std::uint32_t at = *head;
    while (at < jump) {
      const auto bits = bits_at(window, at);
      if (!bits || !isa_.is_no_op(*bits, at)) return;
      at += Isa::size(*bits, at);
    }
    if (at != jump) return;
    core_.memory().direct().guard_code(core_.code_base() + Isa::address(*head), jump - *head);
    last.spins = true;
  }

  /// Returns whether the next instruction can follow.
  bool append(std::vector<Step>& block, Position at, std::uint32_t bits, FetchCycles cycles) const {
    const unsigned size = Isa::size(bits, at.location);
    const auto instruction = isa_.decode(bits & ~0U >> (32 - 8 * size), at.location);
    const auto add = [&](const typename Isa::Operation& operation) {
      block.push_back({.operands = instruction.operands,
                       .fetch = Isa::own_fetch(cycles, at.location, size),
                       .position = at,
                       .patience = patience,
                       .refill_cycles = Isa::refill_cycles(cycles, at.location),
                       .spins = instruction.spins,
                       .operation = operation});
      block.back().handler = Handlers::of(block.back());
    };
    const std::size_t first = block.size();
    if (instruction.guard) add(*instruction.guard);
    add(instruction.operation);
    if (core_.watches(Isa::address(at.location))) block[first].handler = Handlers::leave;
    if (instruction.may_grow_stack && core_.watches_stack()) {
      block.push_back(marker(Handlers::check_stack,
                             {.location = at.location + size, .retired = at.retired + 1}));
    }
    return !instruction.ends_block;
  }

  static Step marker(typename Step::Handler handler, Position at) {
    return {.handler = handler, .fetch = {}, .position = at, .is_marker = true};
  }

  Core& core_;
  Isa isa_;
  Batches<Isa> batches_{core_};
  std::map<std::uint32_t, std::vector<Step>> blocks_;
  std::array<Recent, kRecentBlocks> recent_;
  std::vector<Step> single_;
  std::vector<Step> scratch_;  // Saves growing each block from nothing.
  std::size_t steps_ = 0;
};

}  // namespace tandem
