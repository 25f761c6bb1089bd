#pragma once

#include <cstdint>

#include "models/cpu/engine/core_activity.hpp"
#include "models/cpu/engine/interpreter_machine.hpp"

namespace tandem {

/// The InterpreterMachine that also reports what switches. An access counts in its first cycle. All
/// else counts in the last cycle before the instruction's next access, or before its end.
///
/// With kPlain, the core's activity is `plain` and the instruction's fetch is short.
template <class Isa, bool kPlain>
class TracingMachine : public InterpreterMachine<Isa> {
  using Base = InterpreterMachine<Isa>;

 public:
  using Word = typename Base::Word;

  TracingMachine(Core& core, const Step<Isa>& step, std::int64_t left)
      : Base(core, step, left), lines_(core.lines()) {}

  void set(Slot slot, Word value) {
    if (Isa::is_register(slot)) gather(lines_.registers.overwrite<kPlain>(Base::get(slot), value));
    Base::set(slot, value);
  }
  void set_byte(Word index, Word value) {
    gather(lines_.registers.overwrite<kPlain>(Base::get_byte(index), value & 0xFF));
    Base::set_byte(index, value);
  }
  void operate(Datapath unit, Word a, Word b) {
    Source& latches = unit == Datapath::kAlu ? lines_.alu : lines_.multiplier;
    gather(latches.drive<kPlain>(a | std::uint64_t{b} << 32));
  }

  void fetch(Cycle kind) {
    const auto& operands = this->step().operands;
    const Routes::Route& code = lines_.routes[operands.route];
    add(*code.target, now(), code.access);
    if constexpr (!kPlain) lines_.activity.follow(now(), Isa::address(this->location()));
    gather(lines_.fetch.drive<kPlain>(operands.fetched));
    Base::fetch(kind);
    behind_ = 1;
  }
  void idle(Word cycles) {
    Base::idle(cycles);
    behind_ = 1;
  }

  Word load(unsigned bytes, Cycle kind, Word address) {
    const auto& page = this->shortcut(address, tlm::TLM_READ_COMMAND);
    // The port reports what takes the slow way.
    const bool direct = Base::is_direct(page, bytes, kind);
    const std::uint64_t cycle = begin_access();
    const Word value = Base::load(bytes, kind, address);
    if (direct) [[likely]] {
      lines_.routes.report<kPlain>(
          lines_.routes[page.route], cycle,
          {.writing = false, .bytes = bytes, .address = address, .value = value, .old = 0});
    }
    return value;
  }

  void store(unsigned bytes, Cycle kind, Word address, Word value) {
    const auto& page = this->shortcut(address, tlm::TLM_WRITE_COMMAND);
    const std::uint64_t cycle = begin_access();
    if (Base::is_direct(page, bytes, kind)) [[likely]] {
      lines_.routes.report<kPlain>(lines_.routes[page.route], cycle,
                                   {.writing = true,
                                    .bytes = bytes,
                                    .address = address,
                                    .value = value,
                                    .old = Base::read(page, address, bytes)});
    }
    Base::store(bytes, kind, address, value);
  }

  Word call(Helper helper, Word first, Word second) {
    step_out();
    return Base::call(helper, first, second);
  }
  Word ask(Helper helper, Word first, Word second) {
    step_out();
    return Base::ask(helper, first, second);
  }
  Word offer(Helper helper, std::uint32_t instruction, Word operand) {
    return ask(helper, instruction, operand);
  }

  void finish() {
    if (std::exchange(has_gathered_, false))
      add(lines_.activity.own(), now() - behind_, std::exchange(gathered_, 0));
  }

 private:
  std::uint64_t now() const { return SlicedEngine::cycle_at(this->core(), this->left()); }

  void gather(Femtojoules energy) {
    gathered_ += energy;
    has_gathered_ = true;
  }

  void add(Activity::Channel& channel, std::uint64_t cycle, Femtojoules energy) {
    if (is_near_) return Activity::add_near(channel, cycle, energy);
    lines_.activity.add(channel, cycle, energy);
  }

  /// The kernel may catch up in what follows, and any number of cycles may pass.
  void step_out() {
    finish();
    is_near_ = false;
    behind_ = 0;
  }

  std::uint64_t begin_access() {
    step_out();
    behind_ = 1;
    return now();
  }

  CoreActivity& lines_;
  Femtojoules gathered_ = 0;
  // The compiler knows these at each point of an instruction.
  bool has_gathered_ = false;
  bool is_near_ = kPlain;
  unsigned behind_ = 0;
};

/// An Isa for the Interpreter that reports activity. `Plain` adds `is_register(slot)`.
template <class Plain>
struct Traced : Plain {
  struct Operands : Plain::Operands {
    std::uint64_t fetched = 0;
    std::uint8_t route = 0;
    bool plain = false;
  };
  using QuickMachine = TracingMachine<Traced, true>;
  using CarefulMachine = TracingMachine<Traced, false>;

  Core* core;

  Instruction<typename Plain::Operation, Operands> decode(std::uint32_t bits,
                                                          std::uint32_t location) const {
    const auto decoded = Plain::decode(bits, location);
    const std::uint32_t address = Plain::address(location);
    CoreActivity& lines = core->lines();
    return {.operation = decoded.operation,
            .operands = {decoded.operands, bits | std::uint64_t{address} << 32,
                         lines.routes.index_of(core->code_base() + address), lines.plain()},
            .guard = decoded.guard,
            .ends_block = decoded.ends_block,
            .spins = decoded.spins,
            .may_grow_stack = decoded.may_grow_stack};
  }

  static bool needs_care(const auto& step) {
    constexpr std::uint32_t kLongestFetch = 1024;
    return !step.operands.plain ||
           std::max(step.fetch.nonsequential, step.fetch.sequential) > kLongestFetch;
  }
};

}  // namespace tandem
