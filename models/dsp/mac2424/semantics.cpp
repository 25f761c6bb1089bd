// What each instruction does to the datapath, compiled for each width and pair of kinds of places.
#include <cstdlib>
#include <type_traits>

#include "models/dsp/mac2424/places.hpp"

namespace tandem::mac2424 {
namespace {

using enum Opcode;
/// Holds an accumulator that is shifted left by all that matters.
using Wide = __int128_t;

constexpr bool takes_whole_accumulators(Opcode opcode) {
  return (opcode >= kLoad && opcode <= kCompare) || opcode == kDivide;
}

template <Width kWidth, class Number>
void settle(Registers& registers, std::int64_t& accumulator, Number exact) {
  std::int64_t result = wrapped(static_cast<std::int64_t>(exact), kWidth.accumulator);
  if (result != exact) [[unlikely]] {
    registers.cells[kFlags] |= kOverflow;
    if (registers.has(kSaturate)) result = limited(exact, kWidth.accumulator);
  }
  accumulator = result;
  registers.set_result(result);
}

Wide shifted(std::int64_t value, std::int64_t places) {
  constexpr std::int64_t kAllThatMatters = 63;
  const std::int64_t distance = std::min(std::abs(places), kAllThatMatters);
  return places < 0 ? Wide{value >> distance} : Wide{value} << distance;
}

std::int64_t rounded(const Registers& registers, std::int64_t value) {
  const std::int64_t unit = std::int64_t{1} << registers.width().word;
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
    const std::int64_t result = limited(accumulator, 2 * registers.width().word);
    if (result != accumulator) registers.cells[kFlags] |= kOverflow;
    return result;
  }
}

template <Width kWidth, Opcode kOpcode, Kind kS>
std::int64_t read_source(const Registers& registers, const Operation& operation,
                         const Access<kWidth, kS>& source) {
  if constexpr (kS == Kind::kAbsent) {
    return 0;
  } else if constexpr (kS == Kind::kAccumulator && takes_whole_accumulators(kOpcode)) {
    return registers.accumulators[operation.s.index];
  } else {
    const std::int64_t word = kS == Kind::kNumber ? operation.number : source.read();
    if constexpr (kOpcode == kDivide) return word << (kWidth.word - 1);
    return takes_whole_accumulators(kOpcode) && registers.has(kFractional) ? word << kWidth.word
                                                                           : word;
  }
}

/// For a pointer that leaves its window: gives it the step that takes it where it really goes, and
/// a window there, and runs the instruction so.
[[gnu::noinline]] Refusal run_carefully(Datapath& datapath, const Operation& given) {
  Operation operation = given;
  const auto each_pointer = [&operation](auto visit) {
    for (Operand* operand : {&operation.s, &operation.t}) {
      if (operand->kind == Kind::kMemory) visit(*operand, operand->index);
    }
  };
  bool well = true;
  each_pointer([&](Operand&, unsigned pointer) { well = well && datapath.points_well(pointer); });
  if (!well) return Refusal::kBadPointer;

  Registers& registers = datapath.registers;
  each_pointer([&](Operand& operand, unsigned pointer) {
    const std::uint32_t next =
        datapath.moved(pointer, static_cast<std::int32_t>(registers.cells[operand.step]));
    datapath.provide(pointer);
    operand.step = static_cast<std::uint8_t>(kCarefulSteps + pointer);
    registers.cells[operand.step] = next - registers.pointer(pointer);
    registers.windows[pointer] = {.first = next, .size = 1};
  });
  const Refusal refusal = operation.run(datapath);
  each_pointer([&](Operand&, unsigned pointer) { datapath.open_window(pointer); });
  return refusal;
}

template <Width kWidth, Opcode kOpcode, Kind kS, Kind kT>
[[gnu::flatten]] Refusal perform(Datapath& datapath, const Operation& operation) {
  Registers& registers = datapath.registers;
  const Access<kWidth, kS> s(datapath, operation.s);
  const Access<kWidth, kT> t(datapath, operation.t);
  if (!s.is_plain() || !t.is_plain()) [[unlikely]]
    return run_carefully(datapath, operation);

  std::int64_t value = read_source<kWidth, kOpcode>(registers, operation, s);
  if constexpr (multiplies(kOpcode)) {
    value *= t.read();
    if (registers.has(kFractional)) value *= 2;
  }
  s.advance();
  t.advance();

  std::int64_t& accumulator = registers.accumulators[operation.accumulator];
  if constexpr (kOpcode == kMove) {
    t.write(value);
  } else if constexpr (kOpcode == kCompare) {
    registers.set_result(accumulator - value);
  } else if constexpr (kOpcode == kCall) {
    registers.operand = static_cast<std::int32_t>(value);
  } else if constexpr (kOpcode != kNop) {
    settle<kWidth>(registers, accumulator, exact_result<kOpcode>(registers, accumulator, value));
  }
  return Refusal::kNone;
}

using Handlers = std::array<Operation::Handler, 2>;

template <Opcode kOpcode, Kind kS = Kind::kAbsent, Kind kT = Kind::kAbsent>
constexpr Handlers kHandlers{perform<kWide, kOpcode, kS, kT>,
                             perform<kNarrowWidth, kOpcode, kS, kT>};

/// Calls `choose` with `kind` as a constant.
template <class Choose>
Handlers with_place(Kind kind, Choose choose) {
  switch (kind) {
    case Kind::kAccumulator: return choose(std::integral_constant<Kind, Kind::kAccumulator>{});
    case Kind::kPart: return choose(std::integral_constant<Kind, Kind::kPart>{});
    case Kind::kCell: return choose(std::integral_constant<Kind, Kind::kCell>{});
    case Kind::kControl: return choose(std::integral_constant<Kind, Kind::kControl>{});
    default: return choose(std::integral_constant<Kind, Kind::kMemory>{});
  }
}

template <Opcode kOpcode, Kind kT = Kind::kAbsent>
Handlers with_s(const Operation& operation) {
  if (operation.s.kind == Kind::kNumber) return kHandlers<kOpcode, Kind::kNumber, kT>;
  return with_place(operation.s.kind, [](auto s) { return kHandlers<kOpcode, s.value, kT>; });
}

template <Opcode kOpcode>
Handlers with_both(const Operation& operation) {
  return with_place(operation.t.kind, [&](auto t) { return with_s<kOpcode, t.value>(operation); });
}

}  // namespace

Handlers handlers_for(const Operation& operation) {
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
    case kNegate: return kHandlers<kNegate>;
    case kAbs: return kHandlers<kAbs>;
    case kRound: return kHandlers<kRound>;
    case kLimit: return kHandlers<kLimit>;
    // To the datapath these three are one: it reads the word for the sequencer.
    case kLoop:
    case kJump:
    case kCall: return with_s<kCall>(operation);
    default: return kHandlers<kNop>;
  }
}

}  // namespace tandem::mac2424
