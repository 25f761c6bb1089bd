#include "models/crypto/okada/okada.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "models/base/component_type.hpp"
#include "models/base/error.hpp"
#include "models/base/gates.hpp"

namespace tandem {

using namespace okada;

namespace {

constexpr Counter kBusyCycles{"busy_cycles", "Cycles in which a command was running."};
constexpr Counter kCommands{"commands", "Commands finished. The counts below are of these."};
constexpr Counter kMultiplications{"multiplications", "Field multiplications."};
constexpr Counter kSquarings{"squarings", "Field squarings."};
constexpr Counter kAdditions{"additions", "Field additions."};

constexpr Counter kArea{kAreaCounter,
                        "Derived: Okada's 2 w1 w2 ANDs, as many XORs and 3 (w1 + w2) flip-flops, "
                        "and 18 registers of max_degree flip-flops. The sequencer is left out."};

std::uint64_t area_of(const Okada::Settings& settings) {
  const std::uint64_t w1 = settings.design.w1;
  const std::uint64_t w2 = settings.design.w2;
  constexpr std::uint64_t kRegisters = kOperandCount + 2;  // With the polynomial and the scalar.
  return Gates{.ands = 2 * w1 * w2,
               .xors = 2 * w1 * w2,
               .flip_flops = 3 * (w1 + w2) + kRegisters * settings.max_degree}
      .equivalents();
}

std::string_view name_of(std::uint32_t operation) {
  return std::ranges::find(kOperation.values, operation, &NamedValue::value)->name;
}

const Declaration<Okada> kOkada({
    .name = "ecc.okada",
    .help =
        "A GF(2^m) and elliptic-curve coprocessor with the w1 x w2 multiplier of Okada et al., for "
        "any irreducible polynomial up to 571 bits.",
    .ports = {{"socket", PortKind::kTarget, "The registers."},
              {"irq", PortKind::kInterruptOutput,
               "High while INTERRUPT is set, and DONE or ERROR."}},
    .registers = {&kCommand, &kStatus, &kControl, &kDegree, &kLength, &kPolynomial, &kScalar,
                  &kOperands},
    .counters = {kBusyCycles, kCommands, kMultiplications, kSquarings, kAdditions, kArea},
    .power = unit_power({kMultiplierSource, kOperandsSource, kScannedBitSource}),
});

}  // namespace

void Okada::Settings::declare(ParameterBinder& binder) {
  binder.bind(design.w1, {.name = "w1",
                          .unit = Unit::kBits,
                          .help = "The block of one factor that the multiplier takes in a cycle.",
                          .minimum = 1,
                          .maximum = Multiplier::kWidest});
  binder.bind(design.w2,
              {.name = "w2",
               .unit = Unit::kBits,
               .help = "The digit of the other factor that it takes in a cycle; at most w1.",
               .minimum = 1,
               .maximum = Multiplier::kWidest});
  binder.bind(max_degree, {.name = "max_degree",
                           .unit = Unit::kBits,
                           .help = "The highest DEGREE, for which its registers are sized.",
                           .minimum = 2,
                           .maximum = kHighestDegree});
  binder.bind(design.multiply_overhead,
              {.name = "multiply_overhead",
               .unit = Unit::kCycles,
               .help = "A multiplication's input and output: the paper's beta.",
               .maximum = 10000});
  binder.bind(design.add_cycles, {.name = "add_cycles",
                                  .unit = Unit::kCycles,
                                  .help = "An addition, move or test of operands.",
                                  .minimum = 1,
                                  .maximum = 10000});
  binder.bind(design.sequencer_overhead, {.name = "sequencer_overhead",
                                          .unit = Unit::kCycles,
                                          .help = "Added to every operation on the datapath.",
                                          .maximum = 10000});
  binder.bind(
      design.arithmetic,
      {.name = "arithmetic",
       .unit = Unit::kChoice,
       .help = "Whether the host computes products, or the datapath is stepped through them. "
               "Results and cycles are the same; stepping is slower. With power "
               "modelled, it is always stepped.",
       .choices = {"host", "stepped"}});
  registers.declare(binder);
}

Okada::Okada(const sc_core::sc_module_name& name, Environment environment, const Settings& settings)
    : InterruptSource(name, std::move(environment), 0x1000, settings.registers),
      max_degree_(settings.max_degree),
      area_(area_of(settings)),
      state_{.sequencer = Sequencer(checked(settings).design)} {
  if (settings.design.w2 > settings.design.w1) {
    throw ParameterError("w2",
                         fmt::format("w2 is {} and exceeds w1, which is {}; use a w2 of at most w1",
                                     settings.design.w2, settings.design.w1),
                         "w1");
  }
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
  if (Activity* activity = this->environment().activity) {
    tracer_.emplace(*activity, settings.design.w1, settings.design.w2, max_degree_);
    activity->catch_up = [this](std::uint64_t cycle) { trace_to(cycle); };
  }
}

void Okada::attach_guarded(const Register& declared, Behaviour behaviour) {
  behaviour.write = [this, unguarded = std::move(behaviour.write)](const Write& write) {
    if (state_.running) {
      report(kWriteWhileBusy);
    } else {
      unguarded(write);
    }
  };
  attach(declared, std::move(behaviour));
}

void Okada::attach_element(const Register& declared, math::Polynomial& element) {
  attach_guarded(declared, {.read = [&element](std::uint32_t word) { return element.word32(word); },
                            .write =
                                [&element](const Write& write) {
                                  element.set_word32(write.index,
                                                     write.onto(element.word32(write.index)));
                                }});
}

void Okada::attach_operands() {
  auto& operands = storage().operands;
  const auto read = [this, &operands](std::uint32_t index) {
    const std::uint32_t word = index % kOperandStride;
    return state_.running || word >= kElementWords ? 0
                                                   : operands[index / kOperandStride].word32(word);
  };
  attach_guarded(kOperands, {.read = read, .write = [read, &operands](const Write& write) {
                               const std::uint32_t word = write.index % kOperandStride;
                               if (word >= kElementWords) return;
                               operands[write.index / kOperandStride].set_word32(
                                   word, write.onto(read(write.index)));
                             }});
}

void Okada::write_command(const Write& write) {
  const std::uint32_t command = write.onto(state_.command);
  if (kOperation.in(write.mask) != 0) {
    if (const Mistake mistake = check(command); mistake != kNoMistake) {
      report(mistake);
      return;
    }
    state_.status &= ~(kDone.mask() | kInfinity.mask());
    start(command);
  }
  state_.command = command;
}

Mistake Okada::check(std::uint32_t command) const {
  const std::uint32_t operation = kOperation.in(command);
  const Storage& storage = state_.sequencer.storage;
  if (operation < kAdd || operation > kLadder) return kBadCommand;
  if (std::max({kTo.in(command), kA.in(command), kB.in(command)}) >= kOperandCount ||
      (operation == kInvert && kA.in(command) >= kFirstScratch)) {
    return kBadOperand;
  }
  if (storage.degree < 2 || storage.degree > max_degree_) return kBadDegree;
  if (operation == kLadder && storage.length > 32 * kElementWords) return kBadLength;
  return kNoMistake;
}

void Okada::start(std::uint32_t command) {
  const auto operand = [command](const Field& field) {
    return Operand{static_cast<std::uint8_t>(field.in(command))};
  };
  const auto run = [this](const Program& program) { state_.sequencer.start(program, state_.now); };
  const auto single = [&](Opcode opcode) {
    run({{.opcode = opcode, .to = operand(kTo), .a = operand(kA), .b = operand(kB)}});
  };
  switch (kOperation.in(command)) {
    case kAdd: single(Opcode::kAdd); break;
    case kMultiply: single(Opcode::kMultiply); break;
    case kSquare: single(Opcode::kSquare); break;
    case kInvert: run(inversion_program(operand(kTo), operand(kA))); break;
    default: run(ladder_program()); break;
  }
  state_.running = Running{.start = state_.now, .work = foresee()};
  const std::uint64_t finish = state_.running->finish();
  environment().note(name_of(kOperation.in(command)), state_.now, finish);
  if (tracer_) {
    tracer_->activity.set_doing(state_.now, Activity::Doing::kWorking);
    tracer_->activity.set_doing(finish, Activity::Doing::kIdle);
  }
}

Work Okada::foresee() {
  const auto to_its_end = [](Sequencer& sequencer) {
    sequencer.run_to(std::numeric_limits<std::uint64_t>::max());  // Every command ends.
    return sequencer.work();
  };
  // The operands are hidden while it is busy, so only a tracer could tell that it has run ahead.
  if (!tracer_) return to_its_end(state_.sequencer);
  Sequencer copy = state_.sequencer;
  return to_its_end(copy);
}

void Okada::trace_to(std::uint64_t cycle) {
  if (tracer_) state_.sequencer.run_to(cycle, &*tracer_);
}

void Okada::write_status(const Write& write) {
  if (kDone.in(write.value) != 0) state_.status &= ~kDone.mask();
  if (kError.in(write.value) != 0) state_.status &= ~(kError.mask() | kCause.mask());
}

void Okada::report(Mistake mistake) {
  if (kError.in(state_.status) == 0) state_.status |= kError.mask() | kCause.of(mistake);
}

void Okada::advance_to(std::uint64_t cycle) {
  state_.now = std::max(state_.now, cycle);
  if (!state_.running || state_.now < state_.running->finish()) return;
  trace_to(state_.now);
  const Work& work = state_.running->work;
  state_.status |= kDone.mask() | kInfinity.of(work.infinity ? 1 : 0);
  ++state_.commands;
  state_.total.cycles += work.cycles;
  state_.total.multiplications += work.multiplications;
  state_.total.squarings += work.squarings;
  state_.total.additions += work.additions;
  state_.running.reset();
}

bool Okada::interrupting() const {
  return kInterrupt.in(state_.control) != 0 &&
         (state_.status & (kDone.mask() | kError.mask())) != 0;
}

std::optional<std::uint64_t> Okada::deadline() const {
  if (!state_.running || kInterrupt.in(state_.control) == 0 || interrupting()) return std::nullopt;
  return state_.running->finish();
}

Counts Okada::counts() {
  advance_to(clock().cycle());
  const std::uint64_t unfinished = state_.running ? state_.now - state_.running->start : 0;
  return {{kBusyCycles, state_.total.cycles + unfinished},
          {kCommands, state_.commands},
          {kMultiplications, state_.total.multiplications},
          {kSquarings, state_.total.squarings},
          {kAdditions, state_.total.additions},
          {kArea, area_}};
}

void Okada::load(const std::any& state) {
  state_ = std::any_cast<const State&>(state);
  changed(sc_core::SC_ZERO_TIME);
}

}  // namespace tandem
