// What each instruction does to the datapath, compiled for each pair of kinds of places.
#include <cstdlib>
#include <limits>
#include <type_traits>

#include "models/dsp/mac2424/places.hpp"

namespace tandem::mac2424 {
namespace {

using enum Opcode;
/// Holds an accumulator that is shifted left by all that matters.
using Wide = __int128_t;

constexpr bool multiplies(Opcode opcode) { return opcode >= kMul && opcode <= kMsu; }
constexpr bool takes_whole_accumulators(Opcode opcode) {
  return (opcode >= kLoad && opcode <= kCompare) || opcode == kDivide;
}

void set_flags(Registers& registers, std::int64_t result) {
  registers.cells[kFlags] = (registers.cells[kFlags] & kOverflow) | (result == 0 ? kZero : 0) |
                            (result < 0 ? kNegative : 0) |
                            (wrapped(result, 2U * registers.word_bits) != result ? kGuard : 0);
}

template <class Number>
void settle(Registers& registers, std::int64_t& accumulator, Number exact) {
  std::int64_t result = wrapped(static_cast<std::int64_t>(exact), registers.accumulator_bits);
  if (result != exact) [[unlikely]] {
    registers.cells[kFlags] |= kOverflow;
    if (registers.has(kSaturate)) result = limited(exact, registers.accumulator_bits);
  }
  accumulator = result;
  set_flags(registers, result);
}

Wide shifted(std::int64_t value, std::int64_t places) {
  constexpr std::int64_t kAllThatMatters = 63;
  const std::int64_t distance = std::min(std::abs(places), kAllThatMatters);
  return places < 0 ? Wide{value >> distance} : Wide{value} << distance;
}

std::int64_t rounded(const Registers& registers, std::int64_t value) {
  const std::int64_t unit = std::int64_t{1} << registers.word_bits;
  const bool down_to_even = registers.has(kConvergent) && (value & (2 * unit - 1)) == unit / 2;
  return (value + (down_to_even ? 0 : unit / 2)) & -unit;
}

/// `s` is already in line with the accumulator.
template <Opcode kOpcode>
auto exact_result(Registers& registers, std::int64_t accumulator, std::int64_t s) {
  if constexpr (kOpcode == kLoad || kOpcode == kMul) return s;
  if constexpr (kOpcode == kAdd || kOpcode == kMac) return accumulator + s;
  if constexpr (kOpcode == kSub || kOpcode == kMsu) return accumulator - s;
  if constexpr (kOpcode == kShift) return shifted(accumulator, s);
  if constexpr (kOpcode == kDivide)
    return accumulator >= s ? 2 * (accumulator - s) + 1 : 2 * accumulator;
  if constexpr (kOpcode == kNegate) return -accumulator;
  if constexpr (kOpcode == kAbs) return std::abs(accumulator);
  if constexpr (kOpcode == kRound) return rounded(registers, accumulator);
  if constexpr (kOpcode == kLimit) {
    const std::int64_t result = limited(accumulator, 2U * registers.word_bits);
    if (result != accumulator) registers.cells[kFlags] |= kOverflow;
    return result;
  }
}

template <Opcode kOpcode, Kind kS>
Refusal check_mode(const Registers& registers, const Operation& operation) {
  if (registers.has(kNarrow)) {
    const bool fits = operation.number >= std::numeric_limits<std::int16_t>::min() &&
                      operation.number <= std::numeric_limits<std::uint16_t>::max();
    return kS != Kind::kNumber || fits ? Refusal::kNone : Refusal::kNumberTooWide;
  }
  return multiplies(kOpcode) && (operation.s.is_unsigned || operation.t.is_unsigned)
             ? Refusal::kUnsignedWideFactor
             : Refusal::kNone;
}

template <Opcode kOpcode, Kind kS>
std::int64_t read_source(Registers& registers, const Operation& operation,
                         const std::uint32_t* cell) {
  if constexpr (kS == Kind::kAbsent) {
    return 0;
  } else if constexpr (kS == Kind::kAccumulator && takes_whole_accumulators(kOpcode)) {
    return registers.accumulators[operation.s.index];
  } else {
    const std::int64_t word =
        kS == Kind::kNumber ? operation.number : read_word<kS>(registers, operation.s, cell);
    if constexpr (kOpcode == kDivide) return word << (registers.word_bits - 1);
    return takes_whole_accumulators(kOpcode) ? word << registers.word_shift : word;
  }
}

template <Opcode kOpcode, Kind kS, Kind kT>
[[gnu::flatten]] Refusal perform(Datapath& datapath, const Operation& operation) {
  Registers& registers = datapath.registers;
  if (const Refusal refusal = check_mode<kOpcode, kS>(registers, operation);
      refusal != Refusal::kNone)
    return refusal;
  const std::uint32_t* s_cell = kS == Kind::kMemory ? locate(datapath, operation.s.index) : nullptr;
  std::uint32_t* t_cell = kT == Kind::kMemory ? locate(datapath, operation.t.index) : nullptr;
  if ((kS == Kind::kMemory && s_cell == nullptr) || (kT == Kind::kMemory && t_cell == nullptr))
    return Refusal::kBadPointer;

  std::int64_t value = read_source<kOpcode, kS>(registers, operation, s_cell);
  if constexpr (multiplies(kOpcode)) {
    value *= read_word<kT>(registers, operation.t, t_cell);
    if (registers.has(kFractional)) value *= 2;
  }
  advance<kS>(registers, operation.s);
  advance<kT>(registers, operation.t);

  std::int64_t& accumulator = registers.accumulators[operation.accumulator];
  if constexpr (kOpcode == kMove) {
    write_word<kT>(registers, operation.t, t_cell, value);
  } else if constexpr (kOpcode == kCompare) {
    set_flags(registers, accumulator - value);
  } else if constexpr (kOpcode == kCall) {
    registers.operand = static_cast<std::int32_t>(value);
  } else if constexpr (kOpcode != kNop) {
    settle(registers, accumulator, exact_result<kOpcode>(registers, accumulator, value));
  }
  return Refusal::kNone;
}

/// Calls `choose` with `kind` as a constant.
template <class Choose>
Operation::Handler with_place(Kind kind, Choose choose) {
  switch (kind) {
    case Kind::kAccumulator: return choose(std::integral_constant<Kind, Kind::kAccumulator>{});
    case Kind::kPart: return choose(std::integral_constant<Kind, Kind::kPart>{});
    case Kind::kCell: return choose(std::integral_constant<Kind, Kind::kCell>{});
    case Kind::kControl: return choose(std::integral_constant<Kind, Kind::kControl>{});
    default: return choose(std::integral_constant<Kind, Kind::kMemory>{});
  }
}

template <Opcode kOpcode, Kind kT = Kind::kAbsent>
Operation::Handler with_s(const Operation& operation) {
  if (operation.s.kind == Kind::kNumber) return perform<kOpcode, Kind::kNumber, kT>;
  return with_place(operation.s.kind, [](auto s) { return &perform<kOpcode, s.value, kT>; });
}

template <Opcode kOpcode>
Operation::Handler with_both(const Operation& operation) {
  return with_place(operation.t.kind, [&](auto t) { return with_s<kOpcode, t.value>(operation); });
}

template <Opcode kOpcode>
constexpr Operation::Handler kAlone = perform<kOpcode, Kind::kAbsent, Kind::kAbsent>;

}  // namespace

Operation::Handler handler_for(const Operation& operation) {
  switch (operation.opcode) {
    case kMove: return with_both<kMove>(operation);
    case kLoad: return with_s<kLoad>(operation);
    case kAdd: return with_s<kAdd>(operation);
    case kSub: return with_s<kSub>(operation);
    case kCompare: return with_s<kCompare>(operation);
    case kMul: return with_both<kMul>(operation);
    case kMac: return with_both<kMac>(operation);
    case kMsu: return with_both<kMsu>(operation);
    case kShift: return with_s<kShift>(operation);
    case kDivide: return with_s<kDivide>(operation);
    case kNegate: return kAlone<kNegate>;
    case kAbs: return kAlone<kAbs>;
    case kRound: return kAlone<kRound>;
    case kLimit: return kAlone<kLimit>;
    // To the datapath these three are one: it reads the word for the sequencer.
    case kLoop:
    case kJump:
    case kCall: return with_s<kCall>(operation);
    default: return kAlone<kNop>;
  }
}

}  // namespace tandem::mac2424
