#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <variant>

#include "models/cpu/engine/block_cache.hpp"
#include "models/cpu/engine/core.hpp"
#include "models/cpu/engine/interpreter_machine.hpp"
#include "models/cpu/engine/sliced_engine.hpp"

namespace tandem {

template <class Isa>
struct QuickMachineOf {
  using Type = InterpreterMachine<Isa>;
};
template <class Isa>
  requires requires { typename Isa::QuickMachine; }
struct QuickMachineOf<Isa> {
  using Type = typename Isa::QuickMachine;
};

/// Runs pre-decoded, chained blocks. `Isa` describes the core:
///
///     Operation, Operands     see Instruction
///     stack_pointer(state)    as Core::stack gives it
///     address(location)       of the instruction there
///     fetch_bytes(location)   the width of a fetch, which is aligned to it
///     size(bits, location)    of the instruction, of which `bits` holds what one fetch gives
///     decode(bits, location)  an Instruction
///     own_fetch(fetch, location, size)   the share of a fetch's cycles that `m.fetch` charges
///     refill_cycles(fetch, location)     what a jump there costs beyond the jump's own cycles
///     is_no_op(bits, location)
///     plain_jump_target(step)            where it leads, if it always jumps and does nothing else
///     wrapped(location)       only if the code space ends below 4 GiB, at the end of a page
///     fewest_cycles()         only if every instruction takes more than one
///     kCoprocessorEncoding    only if it has a coprocessor port, and with it:
///     passes_on(step)         whether the step only offers `operands.immediate` there
///     passing_cycles(step)    the cycles of such a step
///     QuickMachine, CarefulMachine, needs_care(step)   only if it is Traced
template <class Isa>
class Interpreter final : public SlicedEngine {
 public:
  explicit Interpreter(Core& core, Isa isa = {}) : core_(core), blocks_(core, isa) {
    core.interpreter = this;
    if constexpr (requires { isa.fewest_cycles(); }) slice_cycles_ *= isa.fewest_cycles();
  }

  bool run(std::uint64_t horizon) override {
    CoreState& state = core_.state();
    if (blocks_.full()) blocks_.clear();
    if (const Step* block = blocks_.find(state.location)) {
      start(block, std::min(horizon - state.cycles, slice_cycles_));
      return state.cycles < core_.slice_end && !state.idle() && !state.ends_empty_turn &&
             !core_.memory().take_disturbance();
    }
    std::uint32_t asked = 0;
    const auto fetched = fetch(state.location, Cycle::kSequential, asked);
    if (!fetched) {
      throw Trap{
          .cause = Trap::Cause::kFetch, .address = asked, .refusal = Trap::Refusal::kUnmapped};
    }
    start(blocks_.single(state.location, *fetched), 1);
    // A target that waits has taken that time, even for a fetch that a jump charges as one clock.
    state.cycles = std::max(state.cycles, core_.clock().cycle());
    return false;
  }

  void enter(std::uint32_t location) override { arrive(location, std::nullopt); }
  void watch(std::uint32_t address) override { blocks_.watch(address); }
  void forget_code() override { blocks_.clear(); }

  // For the translator.
  auto& blocks() { return blocks_; }
  static bool checks_stack(const tandem::Step<Isa>& step) {
    return step.handler == Handlers::check_stack;
  }

  /// Ends a jump, which began at `from`.
  void arrive(std::uint32_t location, std::optional<std::uint32_t> from) {
    CoreState& state = core_.state();
    state.location = location;
    state.stray_jump.reset();
    std::uint32_t asked = 0;
    if (const Step* block = blocks_.find(location)) {
      state.cycles += block->refill_cycles;
    } else if (const auto fetched = fetch(location, Cycle::kNonsequential, asked)) {
      const std::uint32_t refill = Isa::refill_cycles(fetched->cycles, location);
      const std::uint32_t first = std::min(refill, fetched->cycles.nonsequential);
      state.cycles += first;
      // A longer refill is two fetches, and other initiators must find the bus taken by both.
      if (refill > first) fetch_beyond(location);
      state.cycles += refill - first;
    } else {
      state.cycles += Isa::refill_cycles({}, location);
      state.stray_jump = from;
    }
  }

 private:
  using Step = tandem::Step<Isa>;
  using Handler = typename Step::Handler;
  using Flow = typename InterpreterMachine<Isa>::Flow;
  using Quick = typename QuickMachineOf<Isa>::Type;
  static_assert(Machine<Quick>);

  /// Where tail calls are not optimised, as under a sanitizer, this bounds the host's stack.
  static constexpr std::uint64_t kSliceCycles = 4096;

  static Interpreter& of(Core& core) { return static_cast<Interpreter&>(*core.interpreter); }

  struct Handlers {
    /// A common operation gets a handler in which its fields are constants.
    static Handler of(const Step& step) {
      return std::visit(
          [&]<class Kind>(const Kind& wanted) -> Handler {
            if constexpr (requires { Isa::needs_care(step); }) {
              if (Isa::needs_care(step)) return general<Kind, typename Isa::CarefulMachine>;
            }
            static constexpr auto kHandlers =
                special_handlers<Kind>(std::make_index_sequence<kCommon<Kind>.size()>());
            const auto found = std::ranges::lower_bound(kCommon<Kind>, wanted);
            if (found == kCommon<Kind>.end() || *found != wanted) return general<Kind, Quick>;
            return kHandlers[static_cast<std::size_t>(found - kCommon<Kind>.begin())];
          },
          step.operation);
    }

    static void leave(Core& core, const Step* step, std::int64_t left) {
      SlicedEngine::leave(core, step->position, left);
    }

    static void check_stack(Core& core, const Step* step, std::int64_t left) {
      if (Isa::stack_pointer(core.state()) < core.stack_alarm()) return leave(core, step, left);
      return step[1].handler(core, step + 1, left);
    }

    static void run_batch(Core& core, const Step* step, std::int64_t left) {
      const auto& run = Interpreter::of(core).blocks_.batches().of(*step);
      const std::uint32_t first = step->position.retired - run.first;
      std::int64_t count = run.length - first;
      if (count * run.cycles_each >= left) count = (left - 1) / run.cycles_each;
      const std::size_t done = count <= 0 || core.state().frozen_at
                                   ? 0
                                   : run.batch->run(first, static_cast<std::size_t>(count));
      if (done == 0) return run.alone(core, step, left);
      return step[done].handler(core, step + done,
                                left - static_cast<std::int64_t>(done * run.cycles_each));
    }

    /// The end of a block that no jump has left.
    static void run_on(Core& core, const Step* step, std::int64_t left) {
      if (step->link == nullptr || --step->link->patience <= 0) {
        leave(core, step, left);
        step->link = Interpreter::of(core).blocks_.find(step->position.location);
        return;
      }
      core.state().instructions +=
          std::uint64_t{step->position.retired} - step->link->position.retired;
      return step->link->handler(core, step->link, left);
    }
  };

  template <class Kind>
  static constexpr auto kCommon = [] {
    std::array<Kind, Kind::common().size()> sorted{};
    std::ranges::copy(Kind::common(), sorted.begin());
    std::ranges::sort(sorted);
    return sorted;
  }();

  template <class Kind, std::size_t... kIndex>
  static constexpr std::array<Handler, sizeof...(kIndex)> special_handlers(
      std::index_sequence<kIndex...> /*all*/) {
    return {special<Kind, kIndex>...};
  }

  template <class Kind, std::size_t kIndex>
  [[gnu::flatten]] static void special(Core& core, const Step* step, std::int64_t left) {
    constexpr Kind kOperation = kCommon<Kind>[kIndex];
    return perform<Quick>(kOperation, core, step, left);
  }

  template <class Kind, class M>
  [[gnu::flatten]] static void general(Core& core, const Step* step, std::int64_t left) {
    return perform<M>(*std::get_if<Kind>(&step->operation), core, step, left);
  }

  template <class M, class Kind>
  static void perform(const Kind operation, Core& core, const Step* step, std::int64_t left) {
    const std::int64_t before = left;
    Flow flow{};
    std::uint32_t target = 0;
    {  // A local that is still alive would keep the calls below from becoming jumps.
      M machine(core, *step, left);
      operation.execute(machine, step->operands);
      machine.finish();
      flow = machine.flow();
      target = machine.target();
      left = machine.left();
    }
    if (flow == Flow::kBranch || flow == Flow::kJump) {
      const Step* block = flow == Flow::kBranch ? step->link : of(core).blocks_.recent(target);
      if (block == nullptr || left <= block->refill_cycles || --block->patience <= 0 ||
          sets_off_alarm<Kind>(core)) [[unlikely]] {
        return leave_by_jump(core, step, left, target, static_cast<std::uint32_t>(before - left));
      }
      core.state().instructions +=
          std::uint64_t{step->position.retired} + 1 - block->position.retired;
      return block->handler(core, block, left - block->refill_cycles);
    }
    step += flow == Flow::kSkip ? 2 : 1;
    if (left <= 0) [[unlikely]]
      return SlicedEngine::leave(core, step->position, left);
    return step->handler(core, step, left);
  }

  /// A jump passes by the step that would check the stack.
  template <class Kind>
  static bool sets_off_alarm(const Core& core) {
    if constexpr (requires { Kind::kPushesAndJumps; })
      return Isa::stack_pointer(core.state()) < core.stack_alarm();
    return false;
  }

  [[gnu::noinline]] static void leave_by_jump(Core& core, const Step* step, std::int64_t left,
                                              std::uint32_t target, std::uint32_t own_cycles) {
    SlicedEngine::leave(core, step->position, left);
    ++core.state().instructions;
    of(core).arrive(target, step->position.location);
    if (step->spins && target != step->position.location) return core.end_empty_turn();
    if (step->spins) return core.spin(own_cycles + step->refill_cycles);
    step->link = of(core).blocks_.find(target);
  }

  /// Runs the first step even if it is watched.
  void start(const Step* step, std::uint64_t cycles) {
    core_.state().instructions -= step->position.retired;
    const Handler handler = step->handler == Handlers::leave ? Handlers::of(*step) : step->handler;
    handler(core_, step, begin_slice(core_, cycles));
  }

  void fetch_beyond(std::uint32_t location) {
    const unsigned width = Isa::fetch_bytes(location);
    core_.memory().fetch(width, Cycle::kSequential,
                         core_.code_base() + Isa::address(location) + width);
  }

  /// A sequential one begins the instruction. If it fails, `asked` is the first of the
  /// instruction's addresses that did.
  std::optional<MemoryPort::Fetched> fetch(std::uint32_t location, Cycle kind,
                                           std::uint32_t& asked) {
    asked = core_.code_base() + Isa::address(location);
    const unsigned width = Isa::fetch_bytes(location);
    const unsigned skipped = asked % width;
    auto fetched = kind == Cycle::kSequential ? core_.memory().fetch_first(width, asked - skipped)
                                              : core_.memory().fetch(width, kind, asked - skipped);
    if (!fetched) return std::nullopt;
    fetched->bits >>= 8 * skipped;
    for (unsigned have = width - skipped; have < Isa::size(fetched->bits, location);
         have += width) {
      asked = core_.code_base() + Isa::address(location + have);
      const auto more = core_.memory().fetch(width, Cycle::kSequential, asked);
      if (!more) return std::nullopt;
      fetched->bits |= more->bits << 8 * have;
    }
    return fetched;
  }

  Core& core_;
  std::uint64_t slice_cycles_ = kSliceCycles;
  BlockCache<Isa, Handlers> blocks_;
};

}  // namespace tandem
