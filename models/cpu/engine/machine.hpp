#pragma once

#include <concepts>
#include <cstdint>

namespace tandem {

class Core;

/// An index into a core's state: a register, a flag or anything else that its semantics keep.
using Slot = std::uint8_t;

/// The kind of a bus cycle.
enum class Cycle : std::uint8_t {
  kNonsequential,
  kSequential,
  /// A fetch that a jump will throw away. It takes one clock; `jump` adds the target's wait states.
  kDiscarded,
  /// Nonsequential accesses that are atomic among cores: a load that keeps the bus for the store
  /// after it, a load that reserves its word, and a store that needs that reservation.
  kLocked,
  kReserving,
  kConditional,
};

/// Where an instruction computes. Each has two latches for its operands.
enum class Datapath : std::uint8_t { kAlu, kMultiplier };

/// Plain C++ for what is rare and intricate. It may change any state, and may throw a Trap.
using Helper = std::uint32_t (*)(Core& core, std::uint32_t first, std::uint32_t second);

/// Plain C++ for arithmetic that a Machine lacks. It has no effect but its result.
using Function = std::uint32_t (*)(std::uint32_t first, std::uint32_t second);

/// What instruction semantics are written against, once, for every engine.
///
/// A `Word` is 32 guest bits. An engine may not know them when the semantics run, so semantics may
/// branch in C++ on decoded fields but never on a Word: they use `select` and `when`.
/// `fetch`, `idle`, `load` and `store` are the instruction's cycles, in the order in which they
/// happen. That order gives each access its cycle within the instruction, and their sum is its
/// time.
template <class M>
concept Machine = requires(M m, typename M::Word a, Slot slot, Cycle cycle, std::uint32_t known,
                           Helper helper, Function function, void (*action)()) {
  { m.constant(known) } -> std::same_as<typename M::Word>;
  { m.get(slot) } -> std::same_as<typename M::Word>;
  m.set(slot, a);
  // The byte file, by an index that the semantics keep within it. Setting keeps the low 8 bits.
  { m.get_byte(a) } -> std::same_as<typename M::Word>;
  m.set_byte(a, a);

  // Shifts are by 0 to 31 places. A comparison gives 0 or 1; a condition holds unless it is 0.
  { ~(a + a - a * a) & (a | (a ^ (a << a) ^ (a >> a))) } -> std::same_as<typename M::Word>;
  { m.shift_right_signed(a, a) } -> std::same_as<typename M::Word>;
  { m.rotate_right(a, a) } -> std::same_as<typename M::Word>;
  { m.product_high(a, a, /*is_signed=*/true) } -> std::same_as<typename M::Word>;
  { m.equal(a, a) } -> std::same_as<typename M::Word>;
  { m.below(a, a) } -> std::same_as<typename M::Word>;
  { m.select(a, a, a) } -> std::same_as<typename M::Word>;
  { m.evaluate(function, a, a) } -> std::same_as<typename M::Word>;

  // Only the power model cares.
  m.operate(Datapath::kAlu, a, a);

  // An access is of 1, 2 or 4 bytes, at an address that is a multiple of that.
  m.fetch(cycle);
  m.idle(a);
  { m.load(known, cycle, a) } -> std::same_as<typename M::Word>;
  m.store(known, cycle, a, a);

  // A location is an address, and in its spare bits whatever else decoding depends on.
  // `jump`, `branch` (to a known location) and `skip` (the instruction after a guard) come last.
  { m.location() } -> std::same_as<std::uint32_t>;
  m.when(a, action, action);
  m.jump(a);
  m.branch(known);
  m.skip();
  { m.call(helper, a, a) } -> std::same_as<typename M::Word>;
  // A cheaper call, after which the core need not look at its interrupts, its sleep or its stop.
  { m.ask(helper, a, a) } -> std::same_as<typename M::Word>;
  // An `ask` that offers an instruction to the coprocessors. An engine may try their shortcut
  // first.
  { m.offer(helper, known, a) } -> std::same_as<typename M::Word>;
};

template <Machine M>
typename M::Word less_signed(M& m, typename M::Word a, typename M::Word b) {
  const auto sign = m.constant(1U << 31);
  return m.below(a ^ sign, b ^ sign);
}

}  // namespace tandem
