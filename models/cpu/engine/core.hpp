#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "models/base/component.hpp"
#include "models/base/initiator.hpp"
#include "models/base/interrupt_line.hpp"
#include "models/base/parameter.hpp"
#include "models/base/random_stream.hpp"
#include "models/base/receiver.hpp"
#include "models/cpu/engine/coprocessor_port.hpp"
#include "models/cpu/engine/core_activity.hpp"
#include "models/cpu/engine/core_state.hpp"
#include "models/cpu/engine/dummy_cycles.hpp"
#include "models/cpu/engine/engine.hpp"
#include "models/cpu/engine/loop_finder.hpp"
#include "models/cpu/engine/memory_port.hpp"
#include "models/cpu/engine/semihosting.hpp"
#include "models/cpu/engine/visit.hpp"

namespace tandem {

/// A stack pointer, which falls as the stack grows, and which of the core's stacks it belongs to.
struct StackPosition {
  std::uint32_t pointer = 0;
  std::uint32_t stack = 0;

  bool operator==(const StackPosition&) const = default;
};

/// How to know that the function now being entered has returned.
struct CallFrame {
  std::uint32_t return_address = 0;
  StackPosition entry;
  /// An exception entered it, so it returns onto another stack.
  bool from_exception = false;

  bool operator==(const CallFrame&) const = default;
  bool has_returned(std::uint32_t pc, StackPosition now) const {
    // A deeper call may pass the same address, but with less stack.
    return pc == return_address &&
           (now.stack == entry.stack ? now.pointer >= entry.pointer : from_exception);
  }
};

/// Is called between instructions. It hears at least of each watched address, and of how far the
/// stack pointer falls below the alarm. Watching costs no simulated time.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  /// An instruction has finished. An interrupt may yet come before the one at `pc`.
  virtual void reached(std::uint32_t pc) = 0;
  /// The instruction at `pc` runs next.
  virtual void executing(std::uint32_t pc) = 0;
  /// In place of both. It must watch nothing new.
  virtual void visited(const Visits& visits) = 0;
  /// Of a watched address: whether a second visit in the same state would still matter to it. If
  /// not, a core may skip the turns of a loop through there.
  virtual bool counts_visits(std::uint32_t /*pc*/) { return true; }
};

/// What all cores share: a thread that runs ahead of the kernel as far as nothing can affect it.
class Core : public Component, public Initiator, public Receiver, public RandomStream {
 public:
  enum class OnTrap : std::uint8_t { kStop, kDeliver };

  struct Settings {
    OnTrap on_trap = OnTrap::kStop;
    DummyCycles::Settings dummies{};

    void declare(ParameterBinder& binder);
  };

  /// The bits of SampledLines. A core may give the higher ones to devices of its own.
  static constexpr std::uint32_t kIrqLine = 1;
  static constexpr std::uint32_t kFiqLine = 2;

  static constexpr Counter kCycles{"cycles", "Clock cycles: the sum of the next four."};
  static constexpr Counter kInstructions{"instructions",
                                         "Instructions, those whose condition failed included."};
  static constexpr Counter kWorkingCycles{"working_cycles",
                                          "Cycles spent on anything else than the next three."};
  static constexpr Counter kSleepCycles{
      "sleep_cycles", "Cycles spent asleep, waiting for an interrupt or an accelerator.function."};
  static constexpr Counter kPollingCycles{"polling_cycles",
                                          "Cycles spent in a loop that reads a device or a shared "
                                          "word and changes nothing, or in a jump to itself."};
  static constexpr Counter kDummyCycles{
      "dummy_cycles", "Those of the working and polling cycles that dummy_percent has added."};
  /// For a core's Declaration.
  static std::vector<Counter> counters() {
    return {kCycles,        kWorkingCycles, kStallCycles, kSleepCycles,
            kPollingCycles, kDummyCycles,   kInstructions};
  }

  MemoryPort::Socket socket{"socket"};
  InterruptInput irq{"irq"};
  InterruptInput fiq{"fiq"};
  CoprocessorPort coprocessors{"coprocessors", environment(), state_, memory_};

  /// The instruction set that its firmware must be built for.
  virtual std::string_view architecture() const = 0;
  /// Where the next instruction comes from, as an image's entry point gives it.
  virtual void start_at(std::uint32_t entry) = 0;
  /// Goes on until the firmware stops, or up to the first instruction boundary at or after `cycle`.
  /// A core that is never told runs from the start of the simulation until the firmware stops.
  void run_until(std::uint64_t cycle);
  /// With dummy cycles, nothing is translated: few traces would fit between two of them.
  void translate(Translation when) {
    engine_->translate(dummies_.is_on() ? Translation::kNever : when);
  }
  /// Ends the run with a fault from outside, after the instruction that is under way.
  void fail(Trap::Cause cause);
  /// The core has stopped or paused, and the kernel has caught up with it.
  const sc_core::sc_event& parked() const { return parked_; }
  /// Ties this core's run to another's. It starts no instruction beyond the leader's time, so that
  /// it is in the same state when the leader stops, whatever the quantum. If it fails, the leader
  /// parks after its next access over the bus.
  void follow(Core& leader);
  /// While idle, it looks again for a halt whenever `other` goes idle too.
  void heed(const Initiator& other) { stirring_ |= other.went_idle; }
  /// Nothing but these and its interrupt lines can change what it sees, so it may skip the turns of
  /// a loop that waits for them. A core that is never told runs every turn.
  void share_chip_with(std::vector<Initiator*> others) { others_ = std::move(others); }
  /// A follower that has failed, as far as this core can know by now.
  const Core* failed_follower() const;
  /// It has stopped or paused.
  bool is_parked() const { return phase_ == Phase::kParked; }
  /// Only then can it be saved. A parked core always is.
  bool between_instructions() const { return !memory_.waits_within_instruction(); }

  tlm::tlm_initiator_socket<>& initiator_socket() override { return socket; }
  Routes* routes() override { return lines_ ? &lines_->routes : nullptr; }
  Steady quiet() override;
  std::optional<std::uint64_t> deeds() const override { return memory_.deeds(); }
  void stop_at(const sc_core::sc_time& limit) override {
    run_until(clock().cycles_covering(limit));
  }
  void watch_accesses(std::vector<AccessWatch> watches) override {
    memory_.watch_accesses(std::move(watches));
  }
  void receive(std::string_view bytes) override { semihosting_.receive(bytes); }
  void branch(std::uint64_t seed) override { dummies_.branch(seed); }

  CoreState& state() { return state_; }
  const CoreState& state() const { return state_; }
  /// With the cycles of a sleep or a stall that has not ended yet.
  CoreState present_state() const;
  MemoryPort& memory() { return memory_; }
  Semihosting& semihosting() { return semihosting_; }
  bool to_console(std::string_view text) const {
    return environment().print(text, clock().duration(state_.cycles));
  }

  /// Where the core's code address 0 lies on the bus.
  std::uint32_t code_base() const { return code_base_; }
  /// RAM within the core, which the bus does not reach.
  virtual std::span<std::uint8_t> internal_ram() { return {}; }

  virtual std::uint32_t address_of(std::uint32_t location) const = 0;
  std::uint32_t pc() const { return address_of(state_.location); }
  virtual StackPosition stack() const = 0;
  /// Meaningful at a function's first instruction.
  virtual CallFrame call_frame() const = 0;
  virtual std::vector<std::pair<std::string, std::uint32_t>> registers() const = 0;
  /// `name` is one of those. A new `pc` ends a sleep.
  void set_register(std::string_view name, std::uint32_t value);

  /// A word with bit 0 set, stored here, ends the run with the bits above it as the exit code.
  void set_tohost(std::uint32_t address);

  void observe(CoreObserver& observer) { observer_ = &observer; }
  void watch(std::uint32_t address, Watch how = Watch::kAtOnce);
  /// The observer will hear of that return. An interrupt's needs no watch as a rule, or all code
  /// would be watched in the end.
  void watch_return(const CallFrame& frame, Watch how);
  bool watches(std::uint32_t address) const {
    const std::uint64_t known = recently_watched_[recent_index(address)];
    return known != 0 && (known == std::uint64_t{address} + 1 || watched_.contains(address));
  }
  Watch watch_at(std::uint32_t address) const {
    return watches(address) ? watched_.at(address) : Watch::kNone;
  }
  void set_stack_alarm(std::uint32_t pointer);
  std::uint32_t stack_alarm() const { return stack_alarm_; }
  bool watches_stack() const { return watches_stack_; }

  /// For its own thread: lets the kernel catch up before something that is no access, and takes no
  /// time.
  void synchronise();

  /// For an observer's `executing`, after it has changed the core or paused it: the core decides
  /// anew what comes next.
  void look_again() { looks_again_ = true; }
  /// For the same: runs the function that begins here while time stands still. The observer hears
  /// nothing of it. It faults once such functions have run `most_instructions` in all.
  void run_in_no_time(std::uint64_t most_instructions);
  /// A sleep that nothing ends early.
  void sleep_for(std::uint64_t cycles);

  /// For engines: the cycle to which they count down.
  std::uint64_t slice_end = 0;
  /// For engines: by how many cycles they may pass their horizon, if it is only the meter's.
  std::uint64_t leeway(std::uint64_t horizon) const {
    return horizon == soft_horizon_ ? leeway_ : 0;
  }
  /// For engines.
  void report(const Visits& visits) const {
    if (observer_ != nullptr && !state_.frozen_at) observer_->visited(visits);
  }
  /// For engines: the core is at a jump to itself that takes `period` cycles.
  void spin(std::uint32_t period) { state_.spin_period = period; }
  /// For engines: it has jumped back over nothing but no-ops.
  void end_empty_turn();
  /// For the steps of an interpreter, which may be only a part of the engine.
  Engine* interpreter = nullptr;
  Engine& engine() const { return *engine_; }
  /// For an engine that traces.
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): such an engine exists only if they do.
  CoreActivity& lines() { return *lines_; }
  /// Its engine decodes anew, as it must when its Activity has begun or ceased to be followed.
  void forget_code();

  Counts counts() override;
  std::any save() override;

 protected:
  /// A dummy cycle takes `machine_cycle` clocks.
  Core(const sc_core::sc_module_name& name, Environment environment, const Settings& settings,
       std::uint32_t code_base = 0, unsigned word_bits = 32, std::uint32_t machine_cycle = 1);

  std::uint64_t dummy_cycles() const { return dummies_.clocks(); }
  /// The first slots under these names, and then `pc`.
  std::vector<std::pair<std::string, std::uint32_t>> named_registers(
      std::span<const char* const> names) const;
  template <class Isa>
  void use(const Isa& isa) {
    engine_ = lines_ ? isa.tracing_engine(*this) : isa.engine(*this);
    if (dummies_.is_on()) translate(Translation::kNever);
  }
  void load(const std::any& state) override;

  /// What asks for an interrupt at the core's present cycle, if the inputs are `lines`. The core is
  /// asked at each change of them. One with devices of its own brings those up to date here.
  virtual std::uint32_t requests(std::uint32_t lines) { return lines; }
  /// The first cycle at which such a device may newly raise one of `lines`.
  virtual std::optional<std::uint64_t> own_deadline(std::uint32_t /*lines*/) const {
    return std::nullopt;
  }
  /// The lines that the firmware has not masked.
  virtual std::uint32_t accepted_lines() const = 0;
  /// The lines that end a sleep.
  virtual std::uint32_t waking_lines() const { return kIrqLine | kFiqLine; }
  /// Writes the register that has this place among `registers`.
  virtual void write_named(std::size_t index, std::uint32_t value) = 0;
  virtual void take_interrupt(std::uint32_t lines) = 0;
  /// Enters the firmware's handler. `state().location` is the instruction that trapped. Only a core
  /// that offers `on_trap` needs it.
  virtual void deliver(const Trap& /*trap*/) {}

 private:
  SC_HAS_PROCESS(Core);
  static constexpr std::size_t kRecentlyWatched = 1024;
  static constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

  static std::size_t recent_index(std::uint32_t address) { return address / 2 % kRecentlyWatched; }

  std::uint32_t levels() const;
  void sample_lines();
  void live();
  void restart();
  bool has_work() const;
  /// The kernel has reached the core's own time.
  bool caught_up() const;
  void rest();
  void work();
  void advance(std::uint64_t horizon);
  void execute(std::uint64_t horizon);
  /// As Engine::run.
  bool run_engine(std::uint64_t horizon);
  /// The same, up to the instruction in which a dummy falls due, and then its dummies.
  bool run_with_dummies(std::uint64_t horizon);
  void idle();
  void watch_unwatched_return();
  void follow_exception();
  std::uint64_t next_horizon(std::uint64_t quantum);
  void set_doing(Activity::Doing doing) const {
    if (activity() != nullptr) activity()->set_doing(state_.cycles, doing);
  }

  /// How long nothing outside can affect a core that heeds these lines.
  Steady undisturbed(std::uint32_t lines) const;
  /// The first cycle at which the core is known to have to look up, and at which it may have to.
  std::uint64_t next_appointment() const;
  std::uint64_t next_disturbance() const;
  /// The first cycle in which a follower may not yet start an instruction.
  std::uint64_t leash() const;
  /// How long an idle core is sure to stay so.
  Steady idle_for();

  /// One turn of a loop, run to see whether it changes anything.
  struct Trial {
    CoreState start;
    PollDetector polls;
    std::uint64_t deeds = 0;
    TurnLog log;
    LoopFinder::Extent extent;
  };
  /// The core stays in its loop up to that cycle, if the others' deeds stay and no line changes.
  struct Proof {
    std::uint64_t deeds;
    std::uint64_t until;
  };

  void execute_or_skip(std::uint64_t horizon);
  void begin_trial();
  bool trial_repeats() const;
  /// Returns whether it has skipped enough to pay for the trial.
  bool skip_turns(std::uint64_t horizon);
  void end_trial(bool paid);
  /// Something has happened that may end a loop.
  void doubt_loop();
  /// With energy, each cycle has a sample of its own. With dummies, no two turns are alike.
  bool may_skip() const { return others_ && !lines_ && !dummies_.is_on(); }
  bool alone() const { return others_ && others_->empty(); }
  std::optional<std::uint64_t> deeds_of_others() const;
  /// The first cycle in which one of them may act, other than the one that is running.
  std::uint64_t others_quiet_until() const;
  bool has_failing_follower() const;
  /// For a follower: a cycle that this core will reach, unless that follower acts first.
  std::uint64_t sure_to_loop_until() const;
  void look_for_halt();

  CoreState state_;
  std::optional<CoreActivity> lines_;
  MemoryPort memory_{socket, environment(), state_, lines_ ? &lines_->routes : nullptr};
  std::uint32_t code_base_;
  std::unique_ptr<Engine> engine_;
  Semihosting semihosting_;
  OnTrap on_trap_;
  DummyCycles dummies_;

  std::uint64_t pause_at_ = kNever;
  std::uint64_t soft_horizon_ = 0;
  std::uint64_t leeway_ = 0;
  sc_core::sc_event resume_;
  sc_core::sc_event parked_;

  Core* leader_ = nullptr;
  std::vector<Core*> followers_;
  /// What its thread does. Others find it working only while it waits in an access.
  enum class Phase : std::uint8_t { kWorking, kResting, kDozing, kParked };
  Phase phase_ = Phase::kResting;

  sc_core::sc_event lines_changed_;
  sc_core::sc_event_or_list stirring_;  // What ends a doze.
  sc_core::sc_event back_to_work_;
  sc_core::sc_event restart_;
  sc_core::sc_process_handle thread_;

  CoreObserver* observer_ = nullptr;
  bool looks_again_ = false;
  /// The kernel has run, or a pause has been asked for.
  bool stirred_ = false;
  std::map<std::uint32_t, Watch> watched_;
  /// Of the exception under way. The instruction that ends it stops the engine anyway.
  std::optional<std::pair<CallFrame, Watch>> unwatched_return_;
  /// One more than the last of them with each index, or 0. It answers most questions at once.
  std::array<std::uint64_t, kRecentlyWatched> recently_watched_{};
  std::uint32_t stack_alarm_ = 0;
  bool watches_stack_ = false;

  std::optional<std::vector<Initiator*>> others_;
  bool on_trial_ = false;
  std::optional<Proof> proof_;
  LoopFinder finder_;
  Trial trial_;
};

}  // namespace tandem
