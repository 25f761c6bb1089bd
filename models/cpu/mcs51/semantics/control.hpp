#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/mcs51/semantics/transfer.hpp"

namespace tandem::mcs51 {

/// The address of the byte under the top of the stack.
template <class M>
auto under(M& m, typename M::Word top) {
  return (top - m.constant(1)) & m.constant(0xFF);
}

template <class M>
auto return_address(M& m) {
  const auto top = get_sfr(m, sfr::kSp);
  return m.get_byte(top) << m.constant(8) | m.get_byte(under(m, top));
}

template <Machine M>
void branch_if(M& m, typename M::Word condition, const Operands& operands) {
  m.when(condition, [&] { m.branch(operands.target); }, [] {});
}

/// SJMP, AJMP, LJMP and JMP @A+DPTR.
struct Jump {
  bool indexed = false;

  auto operator<=>(const Jump&) const = default;
  static constexpr std::vector<Jump> common() { return {{false}, {true}}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    if (indexed) {
      m.jump((data_pointer(m) + get_sfr(m, sfr::kAcc)) & m.constant(kLastAddress));
    } else {
      m.branch(operands.target);
    }
  }
};

/// ACALL and LCALL.
struct Call {
  static constexpr bool kPushesAndJumps = true;

  auto operator<=>(const Call&) const = default;
  static constexpr std::vector<Call> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto top = move_stack(m, 2);
    m.set_byte(under(m, top), m.constant(operands.next));
    m.set_byte(top, m.constant(operands.next >> 8));
    m.branch(operands.target);
  }
};

struct Return {
  bool from_interrupt = false;

  auto operator<=>(const Return&) const = default;
  static constexpr std::vector<Return> common() { return {{false}}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto target = return_address(m);
    move_stack(m, -2);
    if (from_interrupt) m.call(helpers::end_interrupt, m.constant(0), m.constant(0));
    m.jump(target);
  }
};

/// JZ and JNZ.
struct TestAccumulator {
  bool if_zero = false;

  auto operator<=>(const TestAccumulator&) const = default;
  static constexpr std::vector<TestAccumulator> common() { return {{false}, {true}}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto a = get_sfr(m, sfr::kAcc);
    branch_if(m, if_zero ? m.equal(a, m.constant(0)) : a, operands);
  }
};

/// JC, JNC, JB, JNB and JBC.
struct TestBit {
  bool if_set = false;
  bool clears = false;
  Mode from{};

  auto operator<=>(const TestBit&) const = default;
  static constexpr std::vector<TestBit> common() {
    std::vector<TestBit> all;
    for (const Mode from : {Mode::kCarryFlag, Mode::kDirect, Mode::kStatus}) {
      for (const bool if_set : {false, true}) all.push_back({if_set, false, from});
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto place = source(m, from, operands);
    const auto taken = [&] {
      if (clears) {
        place.modify_bit([&](auto /*old*/) { return m.constant(0); });
      } else if (from == Mode::kDevice && operands.target == m.location()) {
        m.call(helpers::poll, m.constant(0), m.constant(0));
      }
      m.branch(operands.target);
    };
    // Intel does not say in which cycle the bit is tested, so this goes by ucsim.
    const auto bit = place.bit_in(clears ? place.read_latch() : place.read_at_end());
    m.when(bit ^ m.constant(if_set ? 0 : 1), taken, [&] {
      const bool takes_ri =
          clears && from == Mode::kDevice && operands.from == sfr::kScon && operands.bit == 0;
      if (takes_ri) m.call(helpers::miss_ri, m.constant(operands.next), m.constant(0));
    });
  }
};

/// CJNE.
struct Compare {
  Mode to{};
  Mode from{};

  auto operator<=>(const Compare&) const = default;
  static constexpr std::vector<Compare> common() {
    return {{Mode::kAccumulator, Mode::kDirect},
            {Mode::kAccumulator, Mode::kImmediate},
            {Mode::kRegister, Mode::kImmediate},
            {Mode::kIndirect, Mode::kImmediate}};
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto a = destination(m, to, operands).read();
    const auto b = source(m, from, operands).read();
    m.operate(Datapath::kAlu, a, b);
    m.set(kCarry, m.below(a, b));
    branch_if(m, a ^ b, operands);
  }
};

/// DJNZ.
struct CountDown {
  Mode to{};

  auto operator<=>(const CountDown&) const = default;
  static constexpr std::vector<CountDown> common() { return {{Mode::kDirect}, {Mode::kRegister}}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    take_time(m, operands);
    const auto place = destination(m, to, operands);
    const auto count = place.read_to_modify() - m.constant(1);
    place.write(count);
    branch_if(m, count, operands);
  }
};

/// NOP, and the uses of the reserved opcode.
struct System {
  enum class Kind : std::uint8_t { kNothing, kExit, kPrint, kRead, kUndefined };

  Kind kind = Kind::kNothing;

  auto operator<=>(const System&) const = default;
  static constexpr std::vector<System> common() { return {{Kind::kNothing}}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const auto none = m.constant(0);
    if (kind == Kind::kUndefined) m.call(helpers::undefined, none, none);
    take_time(m, operands);
    if (kind == Kind::kExit) m.call(helpers::exit, data_pointer(m), none);
    if (kind == Kind::kPrint) m.call(helpers::print, get_sfr(m, sfr::kDpl), none);
    if (kind == Kind::kRead) {
      const auto character = m.call(helpers::read, none, none);
      set_sfr(m, sfr::kDpl, character);
      set_sfr(m, sfr::kDph, character >> m.constant(8));
    }
  }
};

}  // namespace tandem::mcs51
