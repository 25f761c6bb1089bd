// How far a core may run ahead of the kernel and of the other cores, and how it waits for them.
#include <algorithm>

#include "models/cpu/engine/core.hpp"

namespace tandem {

void Core::follow(Core& leader) {
  leader_ = &leader;
  leader.followers_.push_back(this);
}

const Core* Core::failed_follower() const {
  const auto failed = std::ranges::find_if(followers_, [this](const Core* follower) {
    const CoreState& its = follower->state_;
    // It may have run further ahead than that, but how far depends on the quantum.
    return its.stop && its.stop->is_failure() &&
           follower->clock().duration(its.cycles) < clock().duration(state_.last_access);
  });
  return failed == followers_.end() ? nullptr : *failed;
}

bool Core::caught_up() const { return clock().cycle() >= state_.cycles; }

void Core::work() {
  phase_ = Phase::kWorking;
  stirred_ = true;
  back_to_work_.notify();
}

void Core::rest() {
  phase_ = Phase::kResting;
  if (!caught_up()) {
    wait(clock().until(state_.cycles));
  } else if (state_.cycles >= leash()) {
    wait(leader_->back_to_work_);
  }
  work();
}

void Core::synchronise() {
  phase_ = Phase::kResting;
  memory_.synchronise();
  work();
}

void Core::idle() {
  if (!caught_up()) return rest();
  // A follower goes on counting its cycles until the run ends.
  if (leader_ == nullptr && !idle_for()) {
    state_.stop = Stop{.reason = Stop::Reason::kHalt};
    return;
  }
  phase_ = Phase::kDozing;
  went_idle.notify();
  const std::uint64_t until = irq.has_forecast() ? next_appointment() : next_disturbance();
  if (until == kNever) {
    wait(stirring_);
  } else {
    wait(clock().until(until), stirring_);
  }
  const std::uint64_t since = state_.cycles;
  state_.idle_until(clock().cycles_covering(clock().elapsed()));
  environment().note(state_.asleep ? doing::kAsleep : doing::kPolling, since, state_.cycles);
  // Any event on such a chip may have overwritten the jump to itself.
  if (!irq.has_forecast()) state_.spin_period = 0;
  work();
}

void Core::restart() { thread_.reset(); }

std::uint64_t Core::leash() const {
  if (leader_ == nullptr) return kNever;
  const Phase phase = leader_->phase_;
  // A leader that polls skips only as far as this core has run, so this one must be free to go
  // first.
  const std::uint64_t looping = leader_->sure_to_loop_until();
  if (looping > leader_->state_.cycles + 1)
    return looping == kNever ? kNever : clock().cycles_covering(leader_->clock().duration(looping));
  const std::uint64_t sure_to_reach =
      phase == Phase::kDozing ? leader_->next_disturbance() : leader_->state_.cycles;
  if (sure_to_reach == kNever) return kNever;
  const sc_core::sc_time ahead = leader_->clock().until(sure_to_reach);
  // In an access, the leader is also sure to outlast that time.
  return phase == Phase::kWorking ? clock().cycle(ahead) + 1
                                  : clock().cycles_covering(clock().elapsed() + ahead);
}

Steady Core::quiet() {
  if (sc_core::sc_get_current_process_handle() == thread_) return std::nullopt;
  if (!caught_up() || !(state_.stop || state_.idle())) return clock().until(state_.cycles);
  return state_.stop ? std::nullopt : idle_for();
}

Steady Core::undisturbed(std::uint32_t lines) const {
  // On a chip that gives no forecasts, any event may matter, be it only by writing to memory.
  if (!irq.has_forecast()) return until_next_event();
  if (levels() != state_.lines.latest) return sc_core::SC_ZERO_TIME;
  return shorter((lines & kIrqLine) != 0 ? irq.steady() : std::nullopt,
                 (lines & kFiqLine) != 0 ? fiq.steady() : std::nullopt);
}

std::uint64_t Core::next_appointment() const {
  std::uint64_t cycle = pause_at_;
  if (state_.lines.seen_from > state_.cycles) cycle = std::min(cycle, state_.lines.seen_from);
  // One that is overdue must not keep the core from moving on.
  if (const auto deadline = own_deadline(~0U))
    cycle = std::min(cycle, std::max(*deadline, state_.cycles + 1));
  return cycle;
}

std::uint64_t Core::next_disturbance() const {
  const Steady time = undisturbed(kIrqLine | kFiqLine);
  // Whatever happens within a cycle is seen from the next.
  return std::min(next_appointment(), time ? clock().cycle(*time) + 1 : kNever);
}

Steady Core::idle_for() {
  const std::uint32_t lines = state_.asleep ? waking_lines() : accepted_lines();
  if (lines == 0) return std::nullopt;
  const std::uint32_t coming = state_.lines.seen_from > state_.cycles ? state_.lines.latest : 0;
  if (((requests(state_.lines.at(state_.cycles)) | coming) & lines) != 0)
    return sc_core::SC_ZERO_TIME;
  const auto deadline = own_deadline(lines);
  return shorter(undisturbed(lines), deadline ? Steady(clock().until(*deadline)) : std::nullopt);
}

}  // namespace tandem
