// What each instruction does to the datapath, compiled for each width and pair of kinds of places.
#include <cstdlib>
#include <utility>

#include "models/dsp/mac2424/places.hpp"

namespace tandem::mac2424 {
namespace {

using enum Opcode;
/// Holds an accumulator that is shifted left by all that matters.
using Wide = __int128_t;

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
  if constexpr (kOpcode == kDivide) {
    // By a mask, since the host could not predict a branch.
    const std::int64_t fits = ~((accumulator - s) >> 63);
    return 2 * accumulator + (fits & (1 - 2 * s));
  }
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
                         const auto& source) {
  if constexpr (kS == Kind::kAbsent) {
    return 0;
  } else if constexpr (kS == Kind::kAccumulator && takes_whole_accumulators(kOpcode)) {
    return registers.accumulators[operation.s.place];
  } else {
    const std::int64_t word = kS == Kind::kNumber ? operation.number : source.read();
    return aligned(registers, kOpcode, kWidth.word, word);
  }
}

/// For a pointer that leaves its window: gives it the step that takes it where it really goes, and
/// a window there, and runs the instruction so.
[[gnu::noinline]] Refusal run_carefully(Datapath& datapath, Operation operation) {
  const auto each_pointer = [&operation](auto visit) {
    for (Operand* operand : {&operation.s, &operation.t}) {
      if (is_memory(operand->kind)) visit(*operand, pointer_of(operand->kind));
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

[[gnu::noinline]] Outcome go_on_carefully(Datapath& datapath, const Operation* at,
                                          std::uint32_t count) {
  if (const Refusal refusal = run_carefully(datapath, *at); refusal != Refusal::kNone)
    return {count, refusal};
  return count == 1 ? Outcome{} : at[1].run(datapath, count - 1);
}

template <Width kWidth, Opcode kOpcode, Kind kKind>
using AccessOf = Access<kWidth, kKind, !multiplies(kOpcode) || kWidth.word != kWide.word>;

template <Width kWidth, Opcode kOpcode, Kind kS, Kind kT>
bool perform(Datapath& datapath, const Operation& operation) {
  Registers& registers = datapath.registers;
  AccessOf<kWidth, kOpcode, kS> s(datapath, operation.s);
  AccessOf<kWidth, kOpcode, kT> t(datapath, operation.t);
  if (!s.plan() || !t.plan()) return false;

  std::int64_t value = read_source<kWidth, kOpcode, kS>(registers, operation, s);
  if constexpr (multiplies(kOpcode)) value = product(registers, value, t.read());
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
  return true;
}

template <Width kWidth, Opcode kOpcode, Kind kS, Kind kT>
[[gnu::flatten]] Outcome handle(Datapath& datapath, const Operation* at, std::uint32_t count) {
  if (!perform<kWidth, kOpcode, kS, kT>(datapath, *at)) [[unlikely]]
    return go_on_carefully(datapath, at, count);
  if (--count == 0) return {};
  ++at;
  // Only a MOVE to a control register can change the width.
  if constexpr (kOpcode == kMove && kT == Kind::kControl) return at->run(datapath, count);
  return at->handlers[kWidth.word == kWide.word ? 0 : 1](datapath, at, count);
}

template <Width kWidth, Kind kS, Kind kT>
[[gnu::flatten]] std::uint32_t sum_products(Datapath& datapath, const Operation& mac,
                                            std::uint32_t turns) {
  Registers& registers = datapath.registers;
  AccessOf<kWidth, kMac, kS> s(datapath, mac.s);
  AccessOf<kWidth, kMac, kT> t(datapath, mac.t);
  std::int64_t sum = registers.accumulators[mac.accumulator];
  std::uint32_t done = 0;
  for (; done < turns && s.plan() && t.plan(); ++done, s.move_on(), t.move_on()) {
    const std::int64_t exact = sum + product(registers, s.read(), t.read());
    if (wrapped(exact, kWidth.accumulator) != exact) break;
    sum = exact;
  }
  s.stop();
  t.stop();
  if (done != 0) settle<kWidth>(registers, registers.accumulators[mac.accumulator], sum);
  return done;
}

using Handlers = std::array<Operation::Handler, 2>;

template <Opcode kOpcode, Kind kS = Kind::kAbsent, Kind kT = Kind::kAbsent>
constexpr Handlers at_both_widths() {
  return {handle<kWide, kOpcode, kS, kT>, handle<kNarrowWidth, kOpcode, kS, kT>};
}

constexpr std::size_t kKinds = static_cast<std::size_t>(Kind::kAtY1) + 1;

/// Compiles only what `decode` lets through.
template <Opcode kOpcode, std::size_t kPair>
constexpr Handlers if_possible() {
  constexpr auto kS = static_cast<Kind>(kPair / kKinds);
  constexpr auto kT = static_cast<Kind>(kPair % kKinds);
  constexpr bool kTakesT = kOpcode == kMove || multiplies(kOpcode);
  if constexpr (kS == Kind::kAbsent || kT == Kind::kNumber || kTakesT == (kT == Kind::kAbsent) ||
                share_a_memory(kS, kT) || (kOpcode == kMove && kT == Kind::kAccumulator)) {
    return {};
  } else {
    return at_both_widths<kOpcode, kS, kT>();
  }
}

template <Opcode kOpcode, std::size_t... kPair>
constexpr auto for_each_pair(std::index_sequence<kPair...> /*all*/) {
  return std::array{if_possible<kOpcode, kPair>()...};
}

template <Opcode kOpcode>
Handlers with_places(const Operation& operation) {
  static constexpr auto kByKinds =
      for_each_pair<kOpcode>(std::make_index_sequence<kKinds * kKinds>());
  return kByKinds.at(static_cast<std::size_t>(operation.s.kind) * kKinds +
                     static_cast<std::size_t>(operation.t.kind));
}

}  // namespace

std::uint32_t repeat_quickly(Datapath& datapath, const Operation& operation, std::uint32_t turns) {
  static constexpr auto kByPointers =
      []<unsigned... kPair>(std::integer_sequence<unsigned, kPair...>) {
        return std::array{std::array{
            sum_products<kWide, kind_at(kPair / kPointerCount), kind_at(kPair % kPointerCount)>,
            sum_products<kNarrowWidth, kind_at(kPair / kPointerCount),
                         kind_at(kPair % kPointerCount)>}...};
      }(std::make_integer_sequence<unsigned, kPointerCount * kPointerCount>());
  if (operation.opcode != kMac || !is_memory(operation.s.kind) || !is_memory(operation.t.kind))
    return 0;
  return kByPointers.at(pointer_of(operation.s.kind) * kPointerCount + pointer_of(operation.t.kind))
      .at(datapath.registers.has(kNarrow) ? 1 : 0)(datapath, operation, turns);
}

Handlers handlers_for(const Operation& operation) {
  switch (operation.opcode) {
    case kMove: return with_places<kMove>(operation);
    case kLoad: return with_places<kLoad>(operation);
    case kAdd: return with_places<kAdd>(operation);
    case kSub: return with_places<kSub>(operation);
    case kCompare: return with_places<kCompare>(operation);
    case kMul: return with_places<kMul>(operation);
    case kMac: return with_places<kMac>(operation);
    case kMsu: return with_places<kMsu>(operation);
    case kShift: return with_places<kShift>(operation);
    case kDivide: return with_places<kDivide>(operation);
    case kNegate: return at_both_widths<kNegate>();
    case kAbs: return at_both_widths<kAbs>();
    case kRound: return at_both_widths<kRound>();
    case kLimit: return at_both_widths<kLimit>();
    // To the datapath these three are one: it reads the word for the sequencer.
    case kLoop:
    case kJump:
    case kCall: return with_places<kCall>(operation);
    default: return at_both_widths<kNop>();
  }
}

}  // namespace tandem::mac2424
