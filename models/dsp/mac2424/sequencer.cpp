#include "models/dsp/mac2424/sequencer.hpp"

#include <algorithm>
#include <utility>

namespace tandem::mac2424 {
namespace {

/// What a change of course costs beyond its own cycle: the next instruction was fetched in vain.
constexpr std::uint64_t kRefillCycles = 1;

/// Of operations that call each other. It bounds the host's stack where tail calls stay calls.
constexpr std::uint32_t kLongestRun = 64;

const Operation& blank() {
  static const Operation kBlank = decode(0);
  return kBlank;
}

}  // namespace

Refusal Sequencer::store(std::uint32_t address, std::uint32_t word) {
  if (address >= program_words_) return Refusal::kOutsideProgram;
  if (program_.use_count() > 1) program_ = std::make_shared<std::vector<Operation>>(*program_);
  if (address >= program_->size()) program_->resize(address + 1, blank());
  std::vector<Operation>& program = *program_;
  program[address] = decode(word);
  // Back to an instruction that steers, or as far as the count can tell.
  unsigned straight = address + 1 < program.size() ? program[address + 1].straight : 0;
  for (std::uint32_t back = 0; back <= std::min(address, kLongestRun); ++back) {
    Operation& each = program[address - back];
    straight = each.steers() ? 0 : std::min(straight + 1, kLongestRun);
    if (std::exchange(each.straight, static_cast<std::uint8_t>(straight)) == straight && back != 0)
      break;
  }
  return Refusal::kNone;
}

const Operation& Sequencer::at(std::uint32_t address) const {
  return address < program_->size() ? (*program_)[address] : blank();
}

Refusal Sequencer::start(const Operation& call, std::uint64_t cycle) {
  cycle_ = cycle + 1;
  failure_.reset();
  return steer(call);
}

void Sequencer::run_to(std::uint64_t cycle) {
  while (running() && cycle_ < cycle) {
    const Operation& operation = at(pc_);
    Refusal refusal = Refusal::kNone;
    if (operation.straight != 0) {
      refusal = run_straight(cycle);
    } else {
      ++cycle_;
      ++instructions_;
      refusal = pc_ < program_words_ ? steer(operation) : Refusal::kOutsideProgram;
    }
    if (refusal != Refusal::kNone) {
      failure_ = Failure{.refusal = refusal, .word = at(pc_).word, .address = pc_};
      abort();
    }
    turn_loops();
  }
}

Refusal Sequencer::run_straight(std::uint64_t cycle) {
  Frame& frame = stack_.at(depth_ - 1);
  const Operation& first = (*program_)[pc_];
  const std::uint32_t length = std::min<std::uint32_t>(first.straight, frame.end - pc_);
  const std::uint64_t budget = cycle - cycle_;
  // A loop that is one such run turns here, but for its last time.
  const bool is_body = pc_ == frame.resume && pc_ + length == frame.end && length <= budget;
  std::uint32_t turns = is_body ? frame.turns : 1;
  if (is_body && std::uint64_t{turns} * length > budget)
    turns = static_cast<std::uint32_t>(budget / length);
  const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(length, budget));
  std::uint32_t turned = 0;
  Outcome outcome = first.run(datapath, count);
  while (outcome.refusal == Refusal::kNone && ++turned < turns) {
    if (count == 1) turned += repeat_quickly(datapath, first, turns - turned - 1);
    outcome = first.run(datapath, count);
  }
  // The turn that ran last is not among those.
  if (outcome.refusal == Refusal::kNone) --turned;
  frame.turns -= turned;
  pc_ += count - outcome.left;
  const std::uint64_t begun =
      std::uint64_t{turned + 1} * count - outcome.left + (outcome.left != 0 ? 1 : 0);
  cycle_ += begun;
  instructions_ += begun;
  return outcome.refusal;
}

void Sequencer::turn_loops() {
  while (running() && pc_ == stack_.at(depth_ - 1).end) {
    Frame& loop = stack_.at(depth_ - 1);
    if (--loop.turns != 0) {
      pc_ = loop.resume;
    } else {
      --depth_;
    }
  }
}

Refusal Sequencer::steer(const Operation& operation) {
  // Reading a number changes nothing that a refusal would have to take back.
  const bool may_change = operation.s.kind > Kind::kNumber;
  const std::optional<Registers> before =
      may_change ? std::optional(datapath.registers) : std::nullopt;
  Refusal refusal = operation.run(datapath);
  if (refusal == Refusal::kNone) refusal = follow(operation, datapath.registers.operand);
  if (refusal != Refusal::kNone && before) datapath.registers = *before;
  return refusal;
}

Refusal Sequencer::follow(const Operation& operation, std::int64_t s) {
  const auto outside = [this](std::int64_t address) {
    return address < 0 || std::cmp_greater_equal(address, program_words_);
  };
  const std::uint32_t next = pc_ + 1;
  if (operation.opcode == Opcode::kLoop) {
    const std::uint32_t end = next + operation.argument;
    if (outside(end - 1)) return Refusal::kOutsideProgram;
    if (s > 0)
      return enter({.resume = next, .end = end, .turns = static_cast<std::uint32_t>(s)}, next);
    pc_ = end;
    return Refusal::kNone;
  }
  if (operation.opcode == Opcode::kJump && !holds(Condition{operation.argument})) {
    pc_ = next;
    return Refusal::kNone;
  }
  if (operation.opcode == Opcode::kJump) {
    if (outside(pc_ + s)) return Refusal::kOutsideProgram;
    pc_ = static_cast<std::uint32_t>(pc_ + s);
  } else if (operation.opcode == Opcode::kCall) {
    if (outside(s)) return Refusal::kOutsideProgram;
    if (const Refusal refusal = enter({.resume = next}, static_cast<std::uint32_t>(s));
        refusal != Refusal::kNone)
      return refusal;
  } else {
    while (stack_.at(--depth_).end != kNowhere) {
    }
    pc_ = stack_.at(depth_).resume;
  }
  cycle_ += kRefillCycles;
  return Refusal::kNone;
}

Refusal Sequencer::enter(Frame frame, std::uint32_t address) {
  if (depth_ == stack_.size()) return Refusal::kTooDeep;
  stack_.at(depth_++) = frame;
  pc_ = address;
  return Refusal::kNone;
}

bool Sequencer::holds(Condition condition) const {
  const Registers& registers = datapath.registers;
  switch (condition) {
    case Condition::kIfZero: return registers.has(kZero);
    case Condition::kIfNotZero: return !registers.has(kZero);
    case Condition::kIfNegative: return registers.has(kNegative);
    case Condition::kIfNotNegative: return !registers.has(kNegative);
    case Condition::kIfPositive: return !registers.has(kZero) && !registers.has(kNegative);
    case Condition::kIfNotPositive: return registers.has(kZero) || registers.has(kNegative);
    case Condition::kIfGuard: return registers.has(kGuard);
    case Condition::kIfOverflow: return registers.has(kOverflow);
    default: return true;
  }
}

}  // namespace tandem::mac2424
