// How a core leaves out the turns of a loop that changes nothing.
//
// When the LoopFinder suspects one, the core runs a trial turn, an instruction at a time. If that
// ends as it began, each further turn is the same until something from outside can reach it.
#include <algorithm>

#include "models/cpu/engine/core.hpp"

namespace tandem {
namespace {

/// In instructions. One that uses the bus is dearer to run, and on an 8-bit core it is long.
constexpr std::uint64_t kLongestTurn = 96;
constexpr std::uint64_t kLongestTurnOverTheBus = 256;
/// What a trial costs the host, in ordinary turns that use the bus, and in cycles of those that do
/// not.
constexpr unsigned kTrialTurns = 4;
constexpr std::uint64_t kTrialCycles = 512;

std::uint64_t last_cycle_before(const sc_core::sc_time& time, const Clock& clock) {
  return std::max<std::uint64_t>(clock.cycles_covering(time), 1) - 1;
}

}  // namespace

void Core::execute_or_skip(std::uint64_t horizon) {
  if (!on_trial_) {
    if (!may_skip() || !finder_.suspects(state_)) return execute(finder_.horizon(state_, horizon));
    begin_trial();
  } else if (state_.has_registers_of(trial_.start)) {
    const bool paid = trial_repeats() && skip_turns(horizon);
    return end_trial(paid);
  } else if (state_.location == trial_.start.location && !trial_.log.spoilt &&
             state_.polling_cycles != trial_.start.polling_cycles) {
    begin_trial();  // It began in the loop's first turn, with registers left from before.
  }
  const std::uint64_t longest = trial_.log.steady_until ? kLongestTurnOverTheBus : kLongestTurn;
  if (trial_.log.spoilt || state_.instructions - trial_.start.instructions >= longest ||
      (observer_ != nullptr && watches(pc()) && observer_->counts_visits(pc())))
    return end_trial(false);
  trial_.extent.add(state_.location);
  execute(state_.cycles + 1);
}

void Core::begin_trial() {
  const auto deeds = deeds_of_others();
  trial_ = {.start = state_,
            .polls = memory_.polls(),
            .deeds = deeds.value_or(0),
            .log = {},
            .extent = {}};
  trial_.log.spoilt = !deeds;
  on_trial_ = true;
  memory_.keep_log(&trial_.log);
  coprocessors.allow_shortcut(false);
}

void Core::end_trial(bool paid) {
  on_trial_ = false;
  memory_.keep_log(nullptr);
  coprocessors.allow_shortcut(true);
  if (paid) {
    // The loop is likely to end in the next few turns.
    finder_.succeed(trial_.extent, trial_.log.steady_until ? kTrialTurns : 0);
  } else {
    finder_.fail();
  }
}

void Core::doubt_loop() {
  memory_.spoil_log();
  proof_.reset();
}

bool Core::trial_repeats() const {
  const Progress turn = state_.since(trial_.start);
  // A stall or a sleep is another's doing.
  const bool is_of_one_kind =
      turn.polling_cycles == turn.cycles || turn.working_cycles == turn.cycles;
  return !trial_.log.spoilt && turn.cycles != 0 && is_of_one_kind &&
         state_.stall_cycles == trial_.start.stall_cycles && trial_.log.stores.changes_nothing() &&
         memory_.polls().repeats(trial_.polls, turn) && deeds_of_others() == trial_.deeds;
}

bool Core::skip_turns(std::uint64_t horizon) {
  const auto& steady_until = trial_.log.steady_until;
  const std::uint64_t steady = steady_until ? last_cycle_before(*steady_until, clock()) : kNever;
  proof_ = {.deeds = trial_.deeds, .until = std::min(steady, next_appointment())};

  std::uint64_t end = std::min({steady, next_disturbance(), leash()});
  if (steady_until) {
    // Any access may change what it reads or make it wait. After a failure, its own end the run.
    end = has_failing_follower() ? 0 : std::min(end, others_quiet_until());
  } else if (!alone()) {
    // A script that another core calls may write to its memory, and counts on the quantum.
    end = horizon;
  }
  if (end == kNever || end <= state_.cycles) return false;

  const Progress turn = state_.since(trial_.start);
  const std::uint64_t count = (end - state_.cycles) / turn.cycles;
  const Progress skipped = turn.times(count);
  state_.add(skipped);
  if (steady_until) state_.last_access += skipped.cycles;
  for (std::uint64_t* reads : trial_.log.reads) *reads += count;
  PollDetector polls = memory_.polls();
  if (const auto began = polls.skip(trial_.polls, skipped))
    environment().note(doing::kPolling, *began, *began + skipped.cycles);
  memory_.set_polls(polls);
  return steady_until ? count >= kTrialTurns : skipped.cycles >= kTrialCycles;
}

std::optional<std::uint64_t> Core::deeds_of_others() const {
  if (!others_) return std::nullopt;
  std::uint64_t sum = 0;
  for (const Initiator* other : *others_) {
    const auto deeds = other->deeds();
    if (!deeds) return std::nullopt;
    sum += *deeds;
  }
  return sum;
}

std::uint64_t Core::others_quiet_until() const {
  if (!others_) return 0;
  Steady shortest;
  for (Initiator* other : *others_) shortest = shorter(shortest, other->quiet());
  return shortest ? clock().cycle(*shortest) : kNever;
}

bool Core::has_failing_follower() const {
  return std::ranges::any_of(followers_, [](const Core* follower) {
    return follower->state_.stop && follower->state_.stop->is_failure();
  });
}

std::uint64_t Core::sure_to_loop_until() const {
  if (!proof_ || deeds_of_others() != proof_->deeds || has_failing_follower()) return 0;
  return std::min({proof_->until, next_disturbance(), others_quiet_until()});
}

void Core::end_empty_turn() {
  if (state_.frozen_at) return spin(1);  // Which is a fault there.
  state_.ends_empty_turn = true;
}

void Core::look_for_halt() {
  // Among others, the turn in which the last hope goes would depend on how far they had run.
  if (leader_ == nullptr && (alone() || accepted_lines() == 0)) {
    const Steady hope = idle_for();
    if (!hope) {
      state_.stop = Stop{.reason = Stop::Reason::kHalt};
    } else if (*hope <= clock().until(state_.cycles)) {
      // Something is due by now, and may leave none.
      if (!caught_up()) return rest();
      if (sc_core::sc_pending_activity_at_current_time()) return wait(sc_core::SC_ZERO_TIME);
    }
  }
  state_.ends_empty_turn = false;
  // Only from here is it known that the turns ahead would not halt either.
  if (on_trial_ && state_.location != trial_.start.location) end_trial(false);
}

}  // namespace tandem
