#include "models/cpu/engine/core.hpp"

#include <algorithm>

namespace tandem {

void Core::Settings::declare(ParameterBinder& binder) {
  binder.bind(on_trap,
              {.name = "on_trap",
               .unit = Unit::kChoice,
               .help = "Whether a bus error or an undefined instruction stops the run or enters "
                       "the firmware's handler. Interrupts and system calls always enter theirs.",
               .choices = {"stop", "deliver"}});
  dummies.declare(binder);
}

Core::Core(const sc_core::sc_module_name& name, Environment environment, const Settings& settings,
           std::uint32_t code_base, unsigned word_bits, std::uint32_t machine_cycle)
    : Component(name, std::move(environment)),
      lines_(activity() != nullptr
                 ? std::optional<CoreActivity>(std::in_place, *activity(), word_bits)
                 : std::nullopt),
      code_base_(code_base),
      on_trap_(settings.on_trap),
      dummies_(settings.dummies, machine_cycle, this->environment().seed, basename()) {
  SC_METHOD(sample_lines);
  sensitive << irq << fiq;
  SC_THREAD(live);
  set_stack_size(std::size_t{16} << 20);  // See Interpreter::kSliceCycles.
  thread_ = sc_core::sc_get_current_process_handle();
  SC_METHOD(restart);
  sensitive << restart_;
  dont_initialize();
  stirring_ |= lines_changed_ | resume_;
}

std::uint32_t Core::levels() const {
  return (irq.level() ? kIrqLine : 0) | (fiq.level() ? kFiqLine : 0);
}

void Core::sample_lines() {
  state_.lines.change(levels(), clock().cycle());
  doubt_loop();
  lines_changed_.notify();
}

void Core::run_until(std::uint64_t cycle) {
  pause_at_ = cycle;
  // A script may have changed anything.
  doubt_loop();
  for (Core* follower : followers_) follower->doubt_loop();
  stirred_ = true;
  resume_.notify(sc_core::SC_ZERO_TIME);
}

void Core::fail(Trap::Cause cause) {
  state_.stop =
      Stop{.reason = Stop::Reason::kFault, .trap = {.cause = cause, .address = pc()}, .pc = pc()};
  if (!is_parked()) resume_.notify(sc_core::SC_ZERO_TIME);
}

void Core::live() {
  for (;;) {
    work();
    const std::uint64_t quantum = std::max<std::uint64_t>(
        1, clock().cycles_covering(tlm::tlm_global_quantum::instance().get()));
    while (has_work()) {
      const std::uint64_t horizon = next_horizon(quantum);
      // The meter may have found a brown-out.
      if (state_.stop) break;
      if (state_.cycles < horizon) {
        advance(horizon);
      } else {
        rest();
      }
    }
    if (state_.stop) set_doing(Activity::Doing::kAsleep);
    phase_ = Phase::kResting;
    if (!caught_up()) wait(clock().until(state_.cycles));
    phase_ = Phase::kParked;
    went_idle.notify();
    parked_.notify();
    wait(resume_);
  }
}

std::uint64_t Core::next_horizon(std::uint64_t quantum) {
  const std::uint64_t hard = std::min({next_disturbance(), leash(), clock().cycle() + quantum});
  if (!lines_) return hard;
  soft_horizon_ = std::min(hard, activity()->horizon());
  leeway_ = std::min(hard - soft_horizon_, activity()->leeway);
  return soft_horizon_;
}

bool Core::has_work() const {
  return !state_.stop && state_.cycles < pause_at_ && failed_follower() == nullptr;
}

void Core::advance(std::uint64_t horizon) {
  const std::uint32_t raised = requests(state_.lines.at(state_.cycles));
  if (raised != 0 && (raised & waking_lines()) != 0) state_.asleep = false;
  set_doing(state_.asleep ? Activity::Doing::kAsleep : Activity::Doing::kWorking);
  const std::uint32_t accepted = raised == 0 || state_.asleep ? 0 : raised & accepted_lines();
  if (accepted != 0) {
    if (may_skip() && state_.spin_period == 0) finder_.before_interrupt(state_);
    state_.spin_period = 0;
    state_.ends_empty_turn = false;
    doubt_loop();
    take_interrupt(accepted);
    // The entry may have grown the stack.
    if (observer_ != nullptr) observer_->reached(pc());
  } else if (state_.idle()) {
    idle();
  } else if (state_.ends_empty_turn) {
    look_for_halt();
  } else {
    execute_or_skip(horizon);
  }
}

void Core::execute(std::uint64_t horizon) {
  // After a stop for the observer's sake alone, the horizon and the interrupts are as they were.
  stirred_ = false;
  for (bool calm = true; calm && !stirred_ && !state_.stop && state_.cycles < horizon;) {
    if (observer_ != nullptr) observer_->executing(pc());
    if (std::exchange(looks_again_, false)) return;
    calm = dummies_.is_on() ? run_with_dummies(horizon) : run_engine(horizon);
    if (observer_ != nullptr) observer_->reached(pc());
    if (unwatched_return_) follow_exception();
  }
}

bool Core::run_engine(std::uint64_t horizon) {
  if (memory_.direct().code_is_stale()) forget_code();
  try {
    return engine_->run(horizon);
  } catch (const Trap& trap) {
    if (on_trap_ == OnTrap::kDeliver && trap.cause != Trap::Cause::kNeedsTime) {
      deliver(trap);
    } else {
      const bool jumped = trap.cause == Trap::Cause::kFetch && state_.stray_jump;
      state_.stop = Stop{.reason = Stop::Reason::kFault,
                         .trap = trap,
                         .pc = address_of(jumped ? *state_.stray_jump : state_.location)};
    }
    return false;
  }
}

bool Core::run_with_dummies(std::uint64_t horizon) {
  const auto unstalled = [this] { return state_.cycles - state_.stall_cycles; };
  const std::uint64_t before = unstalled();
  const bool calm = run_engine(std::min(horizon, state_.cycles + dummies_.due_in()));
  state_.cycles += dummies_.after(unstalled() - before);
  return calm;
}

void Core::run_in_no_time(std::uint64_t most_instructions) {
  constexpr std::uint64_t kSliceCycles = 1 << 20;
  synchronise();
  memory_.set_polls({});
  const CallFrame frame = call_frame();
  watch(frame.return_address);
  set_stack_alarm(0);
  const std::uint64_t now = state_.cycles;
  state_.frozen_at = now;
  leeway_ = 0;
  if (lines_) lines_->mute(true);
  do {
    if (state_.idle() || state_.timeless_instructions >= most_instructions) {
      state_.stop = Stop{.reason = Stop::Reason::kFault,
                         .trap = {.cause = Trap::Cause::kNeedsTime, .address = pc()},
                         .pc = pc()};
      break;
    }
    const std::uint64_t before = state_.instructions;
    // No instruction takes less than a cycle, so every engine stops at the same one.
    run_engine(now + std::min(kSliceCycles, most_instructions - state_.timeless_instructions));
    state_.timeless_instructions += state_.instructions - before;
    state_.cycles = now;
  } while (!state_.stop && !frame.has_returned(pc(), stack()));
  state_.frozen_at.reset();
  if (lines_) lines_->mute(false);
  look_again();
}

void Core::sleep_for(std::uint64_t cycles) {
  environment().note(doing::kAsleep, state_.cycles, state_.cycles + cycles);
  set_doing(Activity::Doing::kAsleep);
  state_.cycles += cycles;
  set_doing(Activity::Doing::kWorking);
  state_.sleep_cycles += cycles;
}

void Core::set_register(std::string_view name, std::uint32_t value) {
  const auto all = registers();
  write_named(
      std::ranges::find(all, name, [](const auto& each) { return std::string_view(each.first); }) -
          all.begin(),
      value);
  if (name != "pc") return;
  state_.asleep = false;
  state_.spin_period = 0;
  state_.ends_empty_turn = false;
  state_.stray_jump.reset();
}

void Core::set_tohost(std::uint32_t address) {
  memory_.watch_store(address, [this](std::uint32_t word) {
    if ((word & 1) != 0)
      state_.stop =
          Stop{.reason = Stop::Reason::kExit, .exit_code = static_cast<std::int32_t>(word >> 1)};
  });
}

void Core::watch(std::uint32_t address, Watch how) {
  if (how <= watch_at(address)) return;
  watched_[address] = how;
  recently_watched_[recent_index(address)] = std::uint64_t{address} + 1;
  // A Visit tells of the stack.
  if (how != Watch::kAtOnce && !std::exchange(watches_stack_, true)) forget_code();
  engine_->watch(address);
}

void Core::watch_return(const CallFrame& frame, Watch how) {
  if (!frame.from_exception) return watch(frame.return_address, how);
  if (unwatched_return_ && unwatched_return_->first != frame) watch_unwatched_return();
  unwatched_return_ = {frame, unwatched_return_ ? std::max(how, unwatched_return_->second) : how};
}

void Core::watch_unwatched_return() {
  if (const auto known = std::exchange(unwatched_return_, std::nullopt))
    watch(known->first.return_address, known->second);
}

void Core::follow_exception() {
  if (!unwatched_return_) return;
  if (const CallFrame& frame = unwatched_return_->first; pc() == frame.return_address) {
    unwatched_return_.reset();
  } else if (stack().stack != frame.entry.stack) {
    watch_unwatched_return();  // The handler has left its mode, and may return by any jump.
  }
}

void Core::set_stack_alarm(std::uint32_t pointer) {
  stack_alarm_ = pointer;
  if (pointer != 0 && !std::exchange(watches_stack_, true)) forget_code();
}

void Core::forget_code() {
  engine_->forget_code();
  memory_.direct().forget_code();
}

std::vector<std::pair<std::string, std::uint32_t>> Core::named_registers(
    std::span<const char* const> names) const {
  std::vector<std::pair<std::string, std::uint32_t>> all;
  all.reserve(names.size() + 1);
  for (const char* name : names) all.emplace_back(name, state_.slots[all.size()]);
  all.emplace_back("pc", pc());
  return all;
}

CoreState Core::present_state() const {
  CoreState now = state_;
  if (phase_ == Phase::kDozing) now.idle_until(clock().cycles_covering(clock().elapsed()));
  if (memory_.waits_for_the_bus() && clock().cycle() > now.cycles) {
    now.stall_cycles += clock().cycle() - now.cycles;
    now.cycles = clock().cycle();
  }
  return now;
}

Counts Core::counts() {
  const CoreState now = present_state();
  return {{kCycles, now.cycles},
          {kWorkingCycles, now.working_cycles()},
          {kStallCycles, now.stall_cycles},
          {kSleepCycles, now.sleep_cycles},
          {kPollingCycles, now.polling_cycles},
          {kDummyCycles, dummy_cycles()},
          {kInstructions, now.instructions - now.timeless_instructions}};
}

std::any Core::save() {
  watch_unwatched_return();
  return std::tuple(state_, semihosting_, memory_.polls(), dummies_);
}

void Core::load(const std::any& state) {
  unwatched_return_.reset();
  const auto& [core, semihosting, polls, dummies] =
      std::any_cast<const std::tuple<CoreState, Semihosting, PollDetector, DummyCycles>&>(state);
  state_ = core;
  semihosting_ = semihosting;
  memory_.set_polls(polls);
  dummies_ = dummies;
  doubt_loop();
  looks_again_ = false;
  // Its thread waits for something that belongs to the state it has left.
  if (leader_ != nullptr || phase_ != Phase::kParked) restart_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
