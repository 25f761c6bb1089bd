#include "models/crypto/ecc/processor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/error.hpp"
#include "models/crypto/ecc/assembler.hpp"

namespace tandem::ecc {
namespace {

/// Several times what the longest built-in command runs.
constexpr std::uint64_t kLookAheadInstructions = 1 << 17;

constexpr Counter kBusyCycles{"busy_cycles", "Cycles in which a command was running."};
constexpr Counter kCommands{"commands", "Commands finished. The counts below are of these."};
constexpr Counter kMultiplications{"multiplications", "Field multiplications."};
constexpr Counter kSquarings{"squarings", "Field squarings."};
constexpr Counter kAdditions{"additions", "Field additions."};

Commands commands_in(const std::string& program, unsigned operands) {
  try {
    return program.empty() ? Commands{} : assemble(program, operands);
  } catch (const Error& error) {
    throw ParameterError("program", error.what());
  }
}

}  // namespace

struct Processor::Saved {
  State state;
  std::any multiplier;
};

void Processor::Settings::declare(ParameterBinder& binder) {
  binder.bind(program, {.name = "program",
                        .unit = Unit::kPath,
                        .help = "A file of sequencer programs, which replace built-in commands or "
                                "add to them."});
  binder.bind(
      arithmetic,
      {.name = "arithmetic",
       .unit = Unit::kChoice,
       .help = "Whether the host computes products, or the datapath is stepped through them. "
               "Results and cycles are the same; stepping is slower. With power "
               "modelled, it is always stepped.",
       .choices = {"host", "stepped"}});
  registers.declare(binder);
}

ComponentType Processor::declared(ComponentType own) {
  own.ports = {
      {"socket", PortKind::kTarget, "The registers."},
      {"irq", PortKind::kInterruptOutput, "High while INTERRUPT is set, and DONE or ERROR."}};
  own.registers.insert(own.registers.end(), {&kCommand, &kStatus, &kControl, &kDegree, &kLength,
                                             &kPolynomial, &kScalar, &kOperands});
  std::ranges::sort(own.registers, {}, &Register::offset);
  own.counters.insert(own.counters.begin(),
                      {kBusyCycles, kCommands, kMultiplications, kSquarings, kAdditions});
  own.power.sources.insert(own.power.sources.end(), {kOperandsSource, kScannedBitSource});
  return own;
}

Processor::Processor(const sc_core::sc_module_name& name, Environment environment,
                     const Settings& settings, Hardware hardware)
    : InterruptSource(name, std::move(environment), 0x1000, settings.registers),
      hardware_(std::move(hardware)),
      own_commands_(commands_in(settings.program, hardware_.operands)),
      stepped_(settings.arithmetic == Arithmetic::kStepped || activity() != nullptr) {
  storage().operands.resize(hardware_.operands);
  attach_guarded(kCommand, {.read = [this](std::uint32_t) { return state_.command; },
                            .write = [this](const Write& write) { write_command(write); }});
  attach(
      kStatus,
      {.read = [this](std::uint32_t) { return state_.status | kBusy.of(state_.running ? 1 : 0); },
       .write = [this](const Write& write) { write_status(write); }});
  attach(kControl, stored_in(state_.control));
  attach_guarded(kDegree, stored_in(storage().degree));
  attach_guarded(kLength, stored_in(storage().length));
  attach_element(kPolynomial, storage().polynomial);
  attach_element(kScalar, storage().scalar);
  attach_operands();
  if (activity() != nullptr) {
    tracer_.emplace(*activity(), hardware_.multiplier_source, hardware_.multiplier_bits,
                    hardware_.max_degree);
    activity()->catch_up = [this](std::uint64_t cycle) { step_to(cycle); };
  }
}

void Processor::attach_guarded(const Register& declared, Behaviour behaviour) {
  behaviour.write = [this, &declared, unguarded = std::move(behaviour.write)](const Write& write) {
    if (state_.running) {
      report({kWriteWhileBusy,
              fmt::format("a write to {} while it was busy; wait for DONE first", declared.name)});
    } else {
      unguarded(write);
    }
  };
  attach(declared, std::move(behaviour));
}

void Processor::attach_element(const Register& declared, math::Polynomial& element) {
  attach_guarded(declared, {.read = [&element](std::uint32_t word) { return element.word32(word); },
                            .write =
                                [&element](const Write& write) {
                                  element.set_word32(write.index,
                                                     write.onto(element.word32(write.index)));
                                }});
}

void Processor::attach_operands() {
  const auto holder = [this](std::uint32_t index) -> math::Polynomial* {
    const std::uint64_t number =
        std::uint64_t{state_.bank} * kWindowOperands + index / kOperandStride;
    return number < hardware_.operands && index % kOperandStride < kElementWords
               ? &storage().operands[number]
               : nullptr;
  };
  const auto read = [this, holder](std::uint32_t index) {
    const math::Polynomial* operand = holder(index);
    return state_.running || operand == nullptr ? 0 : operand->word32(index % kOperandStride);
  };
  attach_guarded(kOperands, {.read = read, .write = [read, holder](const Write& write) {
                               if (math::Polynomial* operand = holder(write.index))
                                 operand->set_word32(write.index % kOperandStride,
                                                     write.onto(read(write.index)));
                             }});
}

void Processor::write_command(const Write& write) {
  const std::uint32_t command = write.onto(state_.command);
  if (kOperation.in(write.mask) != 0) {
    if (const auto refusal = check(command)) return report(*refusal);
    state_.status &= ~(kDone.mask() | kInfinity.mask());
    start(command);
  }
  state_.command = command;
}

void Processor::write_status(const Write& write) {
  if (kDone.in(write.value) != 0) state_.status &= ~kDone.mask();
  if (kError.in(write.value) != 0) state_.status &= ~(kError.mask() | kCause.mask());
}

void Processor::report(const Refusal& refusal) {
  if (kError.in(state_.status) == 0) state_.status |= kError.mask() | kCause.of(refusal.mistake);
  if (!state_.first_refusal) state_.first_refusal = refusal.explanation;
}

const Command* Processor::find(std::uint32_t operation) const {
  for (const Commands* commands : {&own_commands_, &built_in_commands()}) {
    if (const auto found = commands->find(operation); found != commands->end())
      return &found->second;
  }
  return nullptr;
}

std::optional<Processor::Refusal> Processor::check(std::uint32_t command) const {
  const std::uint32_t operation = kOperation.in(command);
  const Storage& storage = state_.sequencer.storage;
  const Command* known = find(operation);
  if (known == nullptr) {
    return Refusal{kBadCommand, fmt::format("the unknown command {}; give it a `program` that "
                                            "defines it",
                                            operation)};
  }
  const std::uint32_t highest = std::max({kTo.in(command), kA.in(command), kB.in(command)});
  if (highest >= hardware_.operands) {
    return Refusal{kBadOperand, fmt::format("a command for operand {}; use 0 to {}", highest,
                                            hardware_.operands - 1)};
  }
  if (operation == kInvert && !own_commands_.contains(kInvert) &&
      (kA.in(command) == 14 || kA.in(command) == 15))
    return Refusal{kBadOperand, "to invert operand 14 or 15, which it overwrites; use another"};
  if (auto refusal = check_field(storage)) return refusal;
  if (storage.length > 32 * kElementWords &&
      std::ranges::count(known->program, Opcode::kScanScalar, &Microinstruction::opcode) != 0) {
    return Refusal{kBadLength,
                   fmt::format("a LENGTH of {}; use 0 to {}", storage.length, 32 * kElementWords)};
  }
  return std::nullopt;
}

void Processor::start(std::uint32_t command) {
  const Command* chosen = find(kOperation.in(command));
  const std::array arguments{fixed(kTo.in(command)), fixed(kA.in(command)), fixed(kB.in(command))};
  state_.sequencer.start(chosen->program, arguments, timing(storage().degree), state_.now);
  state_.ran_own_command |= own_commands_.contains(kOperation.in(command));
  // The operands are hidden while it is busy, so only stepping could tell that it has run ahead.
  if (stepped_) state_.ahead = state_.sequencer;
  look_ahead(state_.running.emplace(Running{.command = chosen, .start = state_.now}));
  if (tracer_) tracer_->activity.set_doing(state_.now, Activity::Doing::kWorking);
}

void Processor::look_ahead(Running& running) {
  Sequencer& ahead = state_.ahead ? *state_.ahead : state_.sequencer;
  const std::uint64_t from = ahead.cycle();
  ahead.run(kLookAheadInstructions);
  running.work = ahead.work();
  running.ends = !ahead.running();
  environment().note(running.command->name, from, ahead.cycle());
}

void Processor::step_to(std::uint64_t cycle) {
  Sequencer& sequencer = state_.sequencer;
  if (!sequencer.running()) return;
  sequencer.step_to(cycle, *hardware_.multiplier, tracer_ ? &*tracer_ : nullptr);
  if (tracer_ && !sequencer.running())
    tracer_->activity.set_doing(sequencer.cycle(), Activity::Doing::kIdle);
}

void Processor::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  while (state_.running && state_.now >= state_.running->horizon()) {
    if (state_.running->ends) return finish(state_.running->work);
    look_ahead(*state_.running);
  }
}

void Processor::finish(const Work& work) {
  if (stepped_) step_to(state_.now);
  state_.status |= kDone.mask() | kInfinity.of(work.infinity ? 1 : 0);
  ++state_.commands;
  state_.total.cycles += work.cycles;
  state_.total.multiplications += work.multiplications;
  state_.total.squarings += work.squarings;
  state_.total.additions += work.additions;
  state_.running.reset();
}

bool Processor::interrupting() const {
  return kInterrupt.in(state_.control) != 0 &&
         (state_.status & (kDone.mask() | kError.mask())) != 0;
}

std::optional<std::uint64_t> Processor::deadline() const {
  if (!state_.running || kInterrupt.in(state_.control) == 0 || interrupting()) return std::nullopt;
  // If the command is still running there, it may yet end, so the chip has not halted.
  return state_.running->horizon();
}

std::optional<SteadyRead> Processor::steady_read(std::uint64_t offset) {
  // No read has a side effect, and only STATUS is sure to stay while a command runs.
  if (!state_.running) return SteadyRead{};
  if (offset != kStatus.offset) return std::nullopt;
  return steady_until(state_.running->horizon());
}

Counts Processor::counts() {
  catch_up();
  const std::uint64_t unfinished = state_.running ? state_.now - state_.running->start : 0;
  return {{kBusyCycles, state_.total.cycles + unfinished},
          {kCommands, state_.commands},
          {kMultiplications, state_.total.multiplications},
          {kSquarings, state_.total.squarings},
          {kAdditions, state_.total.additions},
          hardware_.area};
}

std::optional<std::string> Processor::warning() const {
  if (state_.running && !state_.running->ends) {
    return fmt::format(
        "is still running its program's command {} after {} cycles; look for a loop "
        "that never ends, or raise `limit`",
        state_.running->command->name, state_.now - state_.running->start);
  }
  if (state_.first_refusal) return "refused " + *state_.first_refusal;
  if (!own_commands_.empty() && !state_.ran_own_command && state_.commands != 0) {
    const Command* last = find(kOperation.in(state_.command));
    return fmt::format("ran no command of its program; {}",
                       last == nullptr
                           ? "start one"
                           : fmt::format("the firmware's last was {}, so define that", last->name));
  }
  return std::nullopt;
}

std::optional<std::string> Processor::warning_after_halt(bool asleep) const {
  if (state_.first_refusal) return warning();
  constexpr std::string_view kLine = "give it an `irq` and enable that line (intc_enable)";
  if (state_.running) {
    return fmt::format(
        "was still running command {} when the firmware halted; to wait for it, {}{}",
        state_.running->command->name,
        kInterrupt.in(state_.control) == 0 ? "set INTERRUPT in CONTROL (ecc_enable_interrupt), "
                                           : "",
        kLine);
  }
  // A core that spins may have taken the result, and left the interrupt standing.
  if (asleep && interrupting())
    return fmt::format("finished a command, but the firmware slept on; to wake it, {}", kLine);
  return warning();
}

std::any Processor::save() {
  return Saved{state_, stepped_ ? hardware_.multiplier->save() : std::any()};
}

void Processor::load(const std::any& state) {
  const auto& saved = std::any_cast<const Saved&>(state);
  state_ = saved.state;
  if (stepped_) hardware_.multiplier->load(saved.multiplier);
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem::ecc
