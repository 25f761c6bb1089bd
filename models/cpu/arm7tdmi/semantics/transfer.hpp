#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "models/cpu/arm7tdmi/semantics/program_counter.hpp"
#include "models/cpu/arm7tdmi/semantics/shifter.hpp"
#include "models/cpu/arm7tdmi/timing.hpp"

namespace tandem::arm {

enum class Data : std::uint8_t { kWord, kByte, kHalf, kSignedByte, kSignedHalf };

/// The ARM7TDMI ignores an address's low bits and turns the addressed byte to the bottom. So an odd
/// LDRH is rotated by 8, and an odd LDRSH gives the sign-extended byte.
template <Machine M>
typename M::Word load_data(M& m, Data data, typename M::Word address,
                           Cycle kind = Cycle::kNonsequential) {
  using Word = typename M::Word;
  const auto aligned = [&](std::uint32_t bytes) {
    return m.load(bytes, kind, address & m.constant(0 - bytes));
  };
  if (data == Data::kByte) return aligned(1);
  if (data == Data::kSignedByte)
    return m.shift_right_signed(aligned(1) << m.constant(24), m.constant(24));

  // In this order: once it has loaded, the translator knows that there is nothing to turn.
  const std::uint32_t bytes = data == Data::kWord ? 4 : 2;
  const Word value = aligned(bytes);
  const Word turn = (address & m.constant(bytes - 1)) << m.constant(3);
  if (data != Data::kSignedHalf) return m.rotate_right(value, turn);
  return m.shift_right_signed(value << m.constant(16), m.constant(16) + turn);
}

template <Machine M>
void store_data(M& m, Data data, typename M::Word address, typename M::Word value) {
  std::uint32_t bytes = 4;
  if (data != Data::kWord) bytes = data == Data::kByte ? 1 : 2;
  m.store(bytes, Cycle::kNonsequential, address & m.constant(0 - bytes), value);
}

enum class Indexing : std::uint8_t { kOffset, kPre, kPost };

/// LDR and STR of any width: Rd and the memory at Rn, with a shifted operand as the offset.
struct Transfer {
  bool load = false;
  Data data = Data::kWord;
  Shift offset = Shift::kImmediate;
  Indexing indexing = Indexing::kOffset;
  bool subtract = false;  ///< An immediate offset is negated instead.
  bool names_pc = false;

  auto operator<=>(const Transfer&) const = default;

  static constexpr std::vector<Transfer> common() {
    std::vector<Transfer> all;
    for (const Data data :
         {Data::kWord, Data::kByte, Data::kHalf, Data::kSignedByte, Data::kSignedHalf}) {
      for (const bool load : {false, true}) {
        if (!load && data > Data::kHalf) continue;
        for (const Indexing indexing : {Indexing::kOffset, Indexing::kPre, Indexing::kPost}) {
          all.push_back({.load = load, .data = data, .indexing = indexing});
          all.push_back({.load = load, .data = data, .offset = Shift::kNone, .indexing = indexing});
        }
        if (data > Data::kByte) continue;
        for (const Shift offset : {Shift::kLsl, Shift::kLsr, Shift::kAsr}) {
          all.push_back({.load = load, .data = data, .offset = offset});
        }
      }
    }
    return all;
  }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    using Word = typename M::Word;
    if (names_pc) expose_pc(m);
    const Word base = m.get(operands.rn);
    const Word distance = shifted(m, offset, operands).value;
    const Word moved = subtract ? base - distance : base + distance;
    const Word address = indexing == Indexing::kPost ? base : moved;
    // The base moves before the access: a loaded value wins over it, and an abort does not undo it.
    const auto write_back = [&] {
      if (indexing != Indexing::kOffset) m.set(operands.rn, moved);
    };

    if (!load) {
      m.fetch(Cycle::kNonsequential);
      if (names_pc) expose_pc(m, /*late=*/true);
      const Word value = m.get(operands.rd);
      write_back();
      store_data(m, data, address, value);
      return;
    }
    const bool jumps = names_pc && operands.rd == kPc;
    m.fetch(jumps ? Cycle::kDiscarded : Cycle::kSequential);
    write_back();
    const Word value = load_data(m, data, address);
    m.idle(m.constant(timing::kLoadInternal));
    if (jumps) {
      write_pc(m, value);
    } else {
      m.set(operands.rd, value);
    }
  }
};

/// SWP: Rd takes the memory at Rn, which takes Rm.
struct Swap {
  Data data = Data::kWord;

  auto operator<=>(const Swap&) const = default;
  static constexpr std::vector<Swap> common() { return {}; }

  template <Machine M>
  void execute(M& m, const Operands& operands) const {
    const auto address = m.get(operands.rn);
    m.fetch(Cycle::kSequential);
    const auto old = load_data(m, data, address, Cycle::kLocked);
    store_data(m, data, address, m.get(operands.rm));
    m.idle(m.constant(timing::kLoadInternal));
    m.set(operands.rd, old);
  }
};

}  // namespace tandem::arm
