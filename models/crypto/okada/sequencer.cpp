#include "models/crypto/okada/sequencer.hpp"

#include <bit>

#include "models/crypto/okada/tracer.hpp"

namespace tandem::okada {

using math::Polynomial;
using enum Opcode;

namespace {

void report_write(Tracer& tracer, std::uint64_t cycle, const Polynomial& old,
                  const Polynomial& value) {
  Femtojoules energy = 0;
  for (unsigned i = 0; i < Polynomial::kWords; ++i)
    energy += tracer.operands.overwrite(old.words[i], value.words[i]);
  tracer.activity.add(cycle, energy);
}

}  // namespace

void Sequencer::start(const Program& program, std::uint64_t cycle) {
  select_field();
  program_ = program;
  control_.next = 0;
  start_ = cycle;
  work_ = {};
}

void Sequencer::run_to(std::uint64_t cycle, Tracer* tracer) {
  while (running() && this->cycle() < cycle) {
    const Microinstruction& instruction = program_[control_.next];
    if (multiplier_.busy()) {
      step_multiplier(instruction.to, cycle - this->cycle(), tracer);
    } else if (instruction.opcode < kScanScalar) {
      compute(instruction, tracer);
    } else {
      steer(instruction, tracer);
    }
  }
}

void Sequencer::select_field() {
  if (field_.degree() != storage.degree ||
      field_.low_terms() != storage.polynomial.truncated(storage.degree)) {
    field_ = math::BinaryField(storage.degree, storage.polynomial);
  }
}

Polynomial& Sequencer::operand(Operand named) {
  return storage.operands[named.number ^ (named.by_bit && control_.bit ? 1U : 0U)];
}

void Sequencer::compute(const Microinstruction& instruction, Tracer* tracer) {
  const Polynomial a = operand(instruction.a).truncated(storage.degree);
  const Polynomial b = operand(instruction.b).truncated(storage.degree);
  const Operand to = instruction.to;
  work_.cycles += design_.sequencer_overhead;
  if (tracer != nullptr) latch(instruction.opcode, a, b, *tracer);
  switch (instruction.opcode) {
    case kMultiply: ++work_.multiplications; return multiply(to, a, b, tracer);
    case kSquare: ++work_.squarings; return multiply(to, a, a, tracer);
    case kAdd: ++work_.additions; return finish(to, a + b, design_.add_cycles, tracer);
    case kMove: return finish(to, a, design_.add_cycles, tracer);
    case kMoveIfZero: return finish(to, b.is_zero() ? a : operand(to), design_.add_cycles, tracer);
    case kSetOne: return finish(to, Polynomial{{1}}, design_.add_cycles, tracer);
    default:
      work_.infinity = a.is_zero();
      work_.cycles += design_.add_cycles;
      ++control_.next;
  }
}

void Sequencer::latch(Opcode opcode, const Polynomial& a, const Polynomial& b, Tracer& tracer) {
  const auto load = [&](Polynomial& latch, const Polynomial& value) {
    report_write(tracer, cycle(), latch, value);
    latch = value;
  };
  if (opcode != kSetOne) load(latches_[0], a);
  if (opcode == kSquare) load(latches_[1], a);
  if (opcode == kAdd || opcode == kMultiply || opcode == kMoveIfZero) load(latches_[1], b);
}

void Sequencer::multiply(Operand to, const Polynomial& a, const Polynomial& b, Tracer* tracer) {
  if (tracer == nullptr && design_.arithmetic == Arithmetic::kHost) {
    return finish(to, field_.multiply(a, b),
                  design_.multiply_overhead + multiplier_.cycles(field_.degree()), nullptr);
  }
  multiplier_.start(field_, a, b, tracer, cycle());
  // Half of the overhead is the input's, and the rest the output's.
  work_.cycles += design_.multiply_overhead / 2;
}

void Sequencer::step_multiplier(Operand to, std::uint64_t most, Tracer* tracer) {
  work_.cycles += multiplier_.step(most, tracer, cycle());
  if (!multiplier_.busy())
    finish(to, multiplier_.product(), (design_.multiply_overhead + 1) / 2, tracer);
}

void Sequencer::finish(Operand to, const Polynomial& result, std::uint64_t cycles, Tracer* tracer) {
  work_.cycles += cycles;
  if (tracer != nullptr) report_write(*tracer, cycle() - 1, operand(to), result);
  operand(to) = result;
  ++control_.next;
}

void Sequencer::steer(const Microinstruction& instruction, Tracer* tracer) {
  bool jumps = false;
  switch (instruction.opcode) {
    case kScanScalar:
      control_.scanned = storage.scalar;
      control_.bits_left = storage.length;
      break;
    case kScanExponent:
      control_.scanned = Polynomial{{storage.degree - 1}};
      control_.bits_left = static_cast<unsigned>(std::bit_width(storage.degree - 1)) - 1;
      break;
    case kNextBit:
      jumps = control_.bits_left == 0;
      if (jumps) break;
      control_.bit = control_.scanned.bit(--control_.bits_left);
      if (tracer != nullptr)
        tracer->activity.add(cycle(), tracer->scanned_bit.drive(control_.bit ? 1 : 0));
      break;
    case kJumpIfClear: jumps = !control_.bit; break;
    case kCountScanned:
      control_.counter = control_.scanned.words[0] >> (control_.bits_left + 1);
      break;
    case kRepeat: jumps = --control_.counter != 0; break;
    default: jumps = true; break;
  }
  control_.next = jumps ? instruction.jump : control_.next + 1;
  ++work_.cycles;
}

}  // namespace tandem::okada
