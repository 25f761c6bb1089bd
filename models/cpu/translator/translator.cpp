#include "models/cpu/translator/translator.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <limits>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "models/cpu/engine/core.hpp"
#include "models/cpu/translator/backend.hpp"
#include "models/cpu/translator/explorer.hpp"
#include "models/cpu/translator/page_table.hpp"

namespace tandem::translator {
namespace {

/// Translating an instruction takes about as long as interpreting it so many times.
constexpr std::int64_t kPatience = 400;
/// The first traces cost about as much as interpreting so many instructions, and many platforms
/// never run more.
constexpr std::uint64_t kWarmUp = 1'500'000;
constexpr std::uint64_t kWarmUpWithEnergy = 400'000;
/// A trace that is handed back at once so often in a row is made anew, and the second time given
/// up.
constexpr std::uint32_t kMostFailures = 100;
constexpr std::uint32_t kLongStretch = 64;
constexpr std::int64_t kForEver = std::numeric_limits<std::int64_t>::max();
/// A shorter way to an instruction that needs the interpreter does not repay the two changes of
/// engine.
constexpr std::uint32_t kShortestUseful = 16;

class Translator final : public Engine {
 public:
  Translator(Core& core, std::unique_ptr<Guest> guest, Traits traits)
      : core_(core), guest_(std::move(guest)), traits_(traits) {
    guest_->set_patience(kPatience);
  }

  void translate(Translation when) override {
    when_ = when;
    constexpr std::array<std::int64_t, 3> kByChoice{kPatience, kForEver, 0};
    guest_->set_patience(kByChoice.at(static_cast<std::size_t>(when)));
    forget_code();
  }

  bool run(std::uint64_t horizon) override {
    if (when_ == Translation::kNever) return interpreter_.run(horizon);
    // After a restore, the same horizon may be far again.
    if (horizon != horizon_ || core_.state().cycles < too_long_from_) begin_slice(horizon);
    const std::uint64_t before = core_.state().instructions;
    const bool calm = dispatch(horizon);
    all_instructions_ += core_.state().instructions - before;
    return calm;
  }
  void enter(std::uint32_t location) override { interpreter_.enter(location); }

  void watch(std::uint32_t address) override {
    if (translated_.contains(address)) return forget_code();
    interpreter_.watch(address);
  }

  void forget_code() override {
    interpreter_.forget_code();
    drop_traces();
  }

  std::uint64_t translated_instructions() const override { return instructions_; }

 private:
  struct Entry {
    std::uint32_t location = 0;
    std::uint32_t most_cycles = 0;
    Code code = nullptr;
    std::uint32_t failures = 0;
    bool is_cautious = false;
  };
  /// What is made only once some code is hot.
  struct Equipment {
    std::unique_ptr<Backend> backend;
    PageTable pages;
    Mirror::Words words = backend->mirrored();
  };

  bool is_watched(std::uint32_t location) const { return core_.watches(traits_.address(location)); }
  void begin_slice(std::uint64_t horizon);
  bool dispatch(std::uint64_t horizon);
  void set_patience(std::uint32_t location, std::int64_t jumps);

  bool deserves_trace(std::uint32_t location);
  Entry* entry_at(std::uint32_t location);
  Entry*& recent_for(std::uint32_t location) {
    return recent_[(location ^ location >> 2) % recent_.size()];
  }
  Entry* add_trace(std::uint32_t location, bool is_cautious);
  Code emit(const Trace& trace);
  void replace(Entry failing);
  void drop_traces();

  /// How translated code ended, or kNeedsInterpreter if it could not begin.
  Backend::Ending run_translated(Entry& entry, std::uint64_t horizon);
  bool finish_jump();

  Core& core_;
  std::unique_ptr<Guest> guest_;
  Engine& interpreter_ = guest_->interpreter();
  Traits traits_;
  Translation when_ = Translation::kWhenHot;

  std::unique_ptr<Equipment> equipment_;
  Mirror mirror_;
  std::unordered_map<std::uint32_t, Entry> entries_;
  std::array<Entry*, 256> recent_{};
  /// The addresses of all instructions in traces.
  std::unordered_set<std::uint32_t> translated_;
  std::uint64_t instructions_ = 0;
  std::uint64_t all_instructions_ = 0;
  /// Traces that no longer fit before this horizon, at which the interpreter need not return.
  std::uint64_t horizon_ = 0;
  std::vector<std::uint32_t> too_long_;
  std::uint64_t too_long_from_ = 0;
};

void Translator::begin_slice(std::uint64_t horizon) {
  horizon_ = horizon;
  for (const std::uint32_t location : too_long_) set_patience(location, 0);
  too_long_.clear();
  too_long_from_ = 0;
}

void Translator::set_patience(std::uint32_t location, std::int64_t jumps) {
  if (std::int64_t* const patience = guest_->patience(location)) *patience = jumps;
}

bool Translator::dispatch(std::uint64_t horizon) {
  using enum Backend::Ending;
  const CoreState& state = core_.state();
  for (;;) {
    const std::uint64_t before = state.instructions;
    if (equipment_ && !equipment_->pages.settle()) drop_traces();
    Entry* entry = entry_at(state.location);
    const Backend::Ending ending =
        entry != nullptr ? run_translated(*entry, horizon) : kNeedsInterpreter;
    if (ending == kJumped && !finish_jump()) return false;
    if (state.instructions != before && state.cycles >= horizon) return false;
    if (ending == kAlarm) return true;
    // No trace leads to a watched address, so this is not at one, unless the core has just seen it.
    if (ending == kNeedsInterpreter) {
      if (!interpreter_.run(horizon) || core_.memory().direct().code_is_stale()) return false;
      if (traits_.stack_pointer(state) < core_.stack_alarm()) return true;
    }
    if (is_watched(state.location)) return true;
  }
}

Backend::Ending Translator::run_translated(Entry& entry, std::uint64_t horizon) {
  CoreState& state = core_.state();
  std::uint64_t limit = std::min(horizon, state.cycles + mirror_.longest_run());
  Femtojoules* ring = nullptr;
  if (core_.activity() != nullptr) {
    // So that code need not wrap round the ring.
    const std::uint64_t first = state.cycles - state.cycles % Activity::kRingCycles;
    limit = std::min(limit, first + Activity::kRingCycles);
    ring = core_.lines().ring + (limit - first);
  }
  if (state.cycles + entry.most_cycles > limit) {
    if (limit == horizon) {
      set_patience(entry.location, kForEver);
      too_long_.push_back(entry.location);
      too_long_from_ = state.cycles;
    }
    return Backend::Ending::kNeedsInterpreter;
  }

  auto& [backend, pages, words] = *equipment_;
  words[Mirror::kStackAlarm - kSlotCells] = core_.stack_alarm();
  if (ring != nullptr) mirror_.copy_in(words);
  const std::uint64_t before = state.instructions;
  const auto [time, ending] = backend->run(
      entry.code, state, static_cast<std::int64_t>(state.cycles - limit), pages.data(), ring);
  state.cycles = limit + static_cast<std::uint64_t>(time);
  instructions_ += state.instructions - before;
  if (ring != nullptr) mirror_.copy_back(words);

  const bool failed =
      ending == Backend::Ending::kNeedsInterpreter && state.instructions - before < kShortestUseful;
  entry.failures = failed ? entry.failures + 1 : 0;
  if (entry.failures == kMostFailures) replace(entry);
  return ending;
}

/// False if it led to code that cannot be kept, for which the kernel may have run.
bool Translator::finish_jump() {
  const std::uint32_t location = core_.state().location;
  guest_->arrive(location, equipment_->backend->jumped_from());
  if (equipment_->backend->full()) forget_code();
  const std::optional<Decoded> target = guest_->decode(location);
  if (target) equipment_->backend->expect_jump(location, target->refill_cycles);
  return target && !core_.memory().take_disturbance();
}

/// Ending where ways meet keeps the code after it from being translated once for each way.
bool Translator::deserves_trace(std::uint32_t location) {
  if (!translated_.contains(traits_.address(location))) return false;
  const std::int64_t* const patience = guest_->patience(location);
  return patience != nullptr && *patience < kPatience / 2;
}

Translator::Entry* Translator::entry_at(std::uint32_t location) {
  Entry*& recent = recent_for(location);
  if (recent != nullptr && recent->location == location) return recent;
  if (const auto known = entries_.find(location); known != entries_.end())
    return recent = &known->second;
  std::int64_t* const patience = guest_->patience(location);
  if (patience == nullptr || --*patience > 0) return nullptr;
  if (when_ != Translation::kAlways &&
      all_instructions_ < (core_.activity() != nullptr ? kWarmUpWithEnergy : kWarmUp)) {
    *patience = kPatience;
    return nullptr;
  }
  Entry* const entry = add_trace(location, /*is_cautious=*/false);
  set_patience(location, entry != nullptr ? 0 : kForEver);
  return entry;
}

/// It has bet on pages, or on a memory, that the firmware does not use after all.
void Translator::replace(Entry failing) {
  entries_.erase(failing.location);
  recent_for(failing.location) = nullptr;
  if (failing.is_cautious || add_trace(failing.location, /*is_cautious=*/true) == nullptr)
    set_patience(failing.location, kForEver);
}

Translator::Entry* Translator::add_trace(std::uint32_t location, bool is_cautious) {
  if (!equipment_) {
    std::unique_ptr<Backend> backend = Backend::for_this_host();
    if (backend == nullptr) {
      translate(Translation::kNever);
      return nullptr;
    }
    // NOLINTNEXTLINE(modernize-make-unique): it is an aggregate that cannot be moved.
    equipment_.reset(
        new Equipment{.backend = std::move(backend), .pages = PageTable(core_.memory().direct())});
    equipment_->pages.settle();
  }
  auto& [backend, pages, words] = *equipment_;
  if (backend->full()) forget_code();  // So only what becomes hot again is translated again.

  Trace trace{.location = location, .is_watched = is_watched(location), .is_cautious = is_cautious};
  Recorder recorder(trace, pages, mirror_, core_.activity() != nullptr ? &core_.lines() : nullptr,
                    traits_.is_register);
  Explorer explorer(*guest_, recorder, trace,
                    {.is_watched = std::bind_front(&Translator::is_watched, this),
                     .deserves_trace = std::bind_front(&Translator::deserves_trace, this)});
  explorer.explore();
  // Decoding may have found a memory with other cycles than the recorder took for granted.
  if (!pages.settle()) {
    drop_traces();
    return add_trace(location, is_cautious);
  }
  const Exit& end = trace.paths.front().exit;
  const std::uint32_t shortest = when_ == Translation::kAlways ? 1 : kShortestUseful;
  if (end.kind == Exit::Kind::kToInterpreter && end.instructions < shortest) return nullptr;
  const Code code = emit(trace);
  if (backend->is_forbidden()) translate(Translation::kNever);
  if (code == nullptr) return nullptr;

  for (const std::uint32_t each : explorer.locations()) translated_.insert(traits_.address(each));
  if (!trace.is_watched) backend->link(location, code);
  // The interpreter would else go on through long straight code, from wherever a slice begins.
  if (end.kind == Exit::Kind::kToLocation && end.instructions >= kLongStretch)
    interpreter_.watch(traits_.address(end.location));
  return &(entries_[location] = {.location = location,
                                 .most_cycles = trace.most_cycles,
                                 .code = code,
                                 .is_cautious = is_cautious});
}

Code Translator::emit(const Trace& trace) {
  try {
    return equipment_->backend->emit(trace);
  } catch (const std::exception&) {
    // A fault of the backend costs users only speed, but must not pass the tests.
    if (when_ == Translation::kAlways) throw;
    return nullptr;
  }
}

void Translator::drop_traces() {
  if (!equipment_) return;
  equipment_->backend->clear();
  entries_.clear();
  recent_.fill({});
  translated_.clear();
}

}  // namespace

std::unique_ptr<Engine> make_translator(Core& core, std::unique_ptr<Guest> guest, Traits traits) {
  return std::make_unique<Translator>(core, std::move(guest), traits);
}

}  // namespace tandem::translator
