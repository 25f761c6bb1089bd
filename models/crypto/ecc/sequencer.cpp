#include "models/crypto/ecc/sequencer.hpp"

#include <algorithm>
#include <bit>

#include "models/crypto/ecc/tracer.hpp"

namespace tandem::ecc {

using math::Polynomial;
using enum Opcode;

namespace {

constexpr Polynomial kOne{{1}};

}  // namespace

void Sequencer::start(const Program& program, std::span<const Operand> arguments,
                      const Timing& timing, std::uint64_t cycle) {
  if (field_.degree() != storage.degree ||
      field_.low_terms() != storage.polynomial.truncated(storage.degree)) {
    field_ = math::BinaryField(storage.degree, storage.polynomial);
  }
  timing_ = timing;
  program_.clear();
  append(program_, program, arguments);
  control_ = {};
  start_ = cycle;
  work_ = {};
}

[[gnu::flatten]] void Sequencer::run(std::uint64_t instructions) {
  const std::span<const Microinstruction> program = program_;
  for (; instructions != 0 && control_.next < program.size(); --instructions) {
    const Microinstruction& instruction = program[control_.next];
    if (steers(instruction.opcode)) {
      steer(instruction);
    } else {
      compute(instruction);
    }
  }
}

bool Sequencer::needs_multiplier(Opcode opcode) const {
  return opcode == kMultiply || opcode == kRestore || (opcode == kSquare && !timing_.has_squarer);
}

void Sequencer::compute(const Microinstruction& instruction) {
  // Each of the frequent ones is compiled with its opcode as a constant.
  const auto retire_as = [&](Opcode opcode) {
    work_.cycles += cycles_of(opcode, instruction);
    retire(opcode, instruction.to);
  };
  Polynomial& to = operand(instruction.to);
  const Polynomial& a = operand(instruction.a);
  const Polynomial& b = operand(instruction.b);
  switch (instruction.opcode) {
    case kMultiply: field_.multiply(to, a, b, places()); return retire_as(kMultiply);
    case kSquare: field_.multiply(to, a, a, places()); return retire_as(kSquare);
    case kAdd: field_.add(to, a, b); return retire_as(kAdd);
    default: compute_rarely(instruction); return retire_as(instruction.opcode);
  }
}

std::uint32_t Sequencer::cycles_of(Opcode opcode, const Microinstruction& instruction) const {
  if (needs_multiplier(opcode))
    return timing_.sequencer_overhead + timing_.multiplier_steps + timing_.multiply_overhead;
  const bool at_hand =
      timing_.has_accumulator && opcode != kSet &&
      (instruction.a == control_.accumulator || instruction.b == control_.accumulator);
  return timing_.sequencer_overhead + timing_.add_cycles - (at_hand ? 1 : 0);
}

[[gnu::noinline]] void Sequencer::compute_rarely(const Microinstruction& instruction) {
  Polynomial& to = operand(instruction.to);
  const Polynomial a = field_.element(operand(instruction.a));
  switch (instruction.opcode) {
    case kMove: to = a; break;
    case kMoveIfZero:
      if (field_.element(operand(instruction.b)).is_zero()) to = a;
      break;
    case kSet: to = Polynomial{{instruction.number}}; break;
    case kConvert:
      to = a;
      for (unsigned i = 0; i < timing_.excess; ++i) {
        to = field_.halved(to);
        work_.cycles += timing_.halving_cycles;
      }
      control_.converted = true;
      break;
    case kRestore:
      field_.multiply(to, a, kOne, timing_.excess);
      control_.converted = false;
      break;
    case kInfinityIfZero: work_.infinity = a.is_zero(); break;
    default: flag(Flag::kZero) = a.is_zero(); break;
  }
}

void Sequencer::retire(Opcode opcode, Operand to) {
  work_.multiplications += opcode == kMultiply || opcode == kRestore ? 1 : 0;
  work_.squarings += opcode == kSquare ? 1 : 0;
  work_.additions += opcode == kAdd ? 1 : 0;
  control_.accumulator = to;
  ++control_.next;
}

void Sequencer::steer(const Microinstruction& instruction) {
  const std::uint32_t exponent = storage.degree - 1;
  bool jumps = false;
  switch (instruction.opcode) {
    case kScanScalar: control_.bits_left = storage.length; break;
    case kScanExponent:
      control_.exponent_bits_left = static_cast<unsigned>(std::bit_width(exponent)) - 1;
      break;
    case kNextBit:
    case kNextSignedBit:
      jumps = control_.bits_left == 0;
      if (jumps) break;
      flag(Flag::kBit) = storage.scalar.bit(--control_.bits_left);
      flag(Flag::kNegative) =
          instruction.opcode == kNextSignedBit && operand(instruction.a).bit(control_.bits_left);
      control_.accumulator = kNoOperand;  // Its name may now mean another register.
      break;
    case kNextExponentBit:
      jumps = control_.exponent_bits_left == 0;
      if (!jumps) flag(Flag::kExponentBit) = (exponent >> --control_.exponent_bits_left & 1) != 0;
      break;
    case kJumpIfSet: jumps = flag(instruction.flag); break;
    case kJumpIfClear: jumps = !flag(instruction.flag); break;
    case kCount: jumps = !start_counter(instruction.number); break;
    case kCountToDegree:
      jumps = !start_counter(storage.degree - std::min(instruction.number, storage.degree));
      break;
    case kCountExponent:
      jumps = !start_counter(exponent >> (control_.exponent_bits_left + 1));
      break;
    case kRepeat:
      jumps = --control_.counters.back() != 0;
      if (!jumps) control_.counters.pop_back();
      break;
    default: jumps = true; break;
  }
  control_.next = jumps ? instruction.jump : control_.next + 1;
  ++work_.cycles;
}

bool Sequencer::start_counter(std::uint32_t count) {
  if (count != 0) control_.counters.push_back(count);
  return count != 0;
}

void Sequencer::step_to(std::uint64_t cycle, Multiplier& multiplier, Tracer* tracer) {
  while (running() && this->cycle() < cycle) {
    const Microinstruction& instruction = program_[control_.next];
    if (steers(instruction.opcode)) {
      steer(instruction);
      if (tracer != nullptr) trace_scan(instruction, *tracer);
      continue;
    }

    Polynomial& to = operand(instruction.to);
    const Polynomial old = to;
    if (multiplier.busy()) {
      work_.cycles += multiplier.step(cycle - this->cycle(), tracer, this->cycle());
      if (multiplier.busy()) return;
      work_.cycles += (timing_.multiply_overhead + 1) / 2;
      to = multiplier.product();
      retire(instruction.opcode, instruction.to);
    } else {
      if (tracer != nullptr) latch(instruction, *tracer);
      if (needs_multiplier(instruction.opcode)) {
        start_multiplier(instruction, multiplier, tracer);
        continue;
      }
      compute(instruction);
    }
    // A result is written in the instruction's last cycle.
    if (tracer != nullptr && instruction.opcode < kInfinityIfZero)
      tracer->overwrite(tracer->operands, this->cycle() - 1, old, to);
  }
}

void Sequencer::start_multiplier(const Microinstruction& instruction, Multiplier& multiplier,
                                 Tracer* tracer) {
  const bool restores = instruction.opcode == kRestore;
  work_.cycles += timing_.sequencer_overhead;
  multiplier.start(field_, field_.element(operand(instruction.a)),
                   restores ? kOne : field_.element(operand(instruction.b)),
                   restores ? timing_.excess : places(), tracer, cycle());
  if (restores) control_.converted = false;
  // Half of the overhead is the input's, and the rest the output's.
  work_.cycles += timing_.multiply_overhead / 2;
}

void Sequencer::latch(const Microinstruction& instruction, Tracer& tracer) {
  const auto load = [&](Polynomial& latch, const Polynomial& value) {
    tracer.overwrite(tracer.operands, cycle() + timing_.sequencer_overhead, latch, value);
    latch = value;
  };
  const Opcode opcode = instruction.opcode;
  if (opcode != kSet) load(latches_[0], field_.element(operand(instruction.a)));
  if (needs_multiplier(opcode) || opcode == kAdd || opcode == kMoveIfZero)
    load(latches_[1], opcode == kRestore ? kOne : field_.element(operand(instruction.b)));
}

void Sequencer::trace_scan(const Microinstruction& instruction, Tracer& tracer) {
  const Opcode opcode = instruction.opcode;
  if (opcode < kNextBit || opcode > kNextExponentBit || control_.next == instruction.jump) return;
  const bool of_exponent = opcode == kNextExponentBit;
  const bool bit = flag(of_exponent ? Flag::kExponentBit : Flag::kBit);
  const bool sign = !of_exponent && flag(Flag::kNegative);
  tracer.activity.add(cycle() - 1, tracer.scanned_bit.drive((bit ? 1U : 0U) | (sign ? 2U : 0U)));
}

}  // namespace tandem::ecc
