// The pieces of a stream in Thumb state.
#include <array>

#include "models/cpu/arm7tdmi/state.hpp"
#include "tests/unit/support/arm_streams.hpp"

namespace tandem::test {
namespace {

using namespace arm;

constexpr std::uint32_t kThumbLoad = 1U << 11;
constexpr std::uint32_t kAddHigh = 0x4400;
constexpr std::uint32_t kCompareHigh = 0x4500;
constexpr std::uint32_t kMoveHigh = 0x4600;
constexpr std::uint32_t kExchange = 0x4700;

constexpr std::uint32_t high_operands(std::uint32_t rd, std::uint32_t rm) {
  return (rd & 8) << 4 | rm << 3 | (rd & 7);
}

}  // namespace

void StreamWriter::thumb_piece() {
  static constexpr auto kPieces = std::to_array<Piece>({
      {12, &StreamWriter::thumb_without_memory},
      {10, &StreamWriter::thumb_two_registers},
      {3, &StreamWriter::thumb_high_registers},
      {3, &StreamWriter::thumb_register_offset},
      {3, &StreamWriter::thumb_immediate_offset},
      {3, &StreamWriter::thumb_stack},
      {1, &StreamWriter::thumb_multiple},
      {3, &StreamWriter::thumb_branch},
      {1, &StreamWriter::thumb_call},
      {1, &StreamWriter::thumb_write_pc},
      {3, &StreamWriter::thumb_exchange},
  });
  write_one_of(kPieces);
}

void StreamWriter::thumb_ending() {
  // Undefined for good, then what later became SXTH, REV and BLX. Unicorn runs CBZ on any core.
  const Word group = one_of({0xDE00, 0xB200, 0xBA00, 0x4780});
  emit(group | bits(0x78));
}

void StreamWriter::thumb_align() {
  if (stream_.end() % 4 != 0) emit(kMoveHigh | high_operands(8, 8));
}

/// A high register goes by way of r0.
void StreamWriter::thumb_set(Word number, Word value) {
  thumb_align();
  emit(0x4800 | (number < 8 ? number : 0) << 8);  // ldr, the literal below
  emit(0xE001);                                   // b, past it
  emit(value);
  emit(value >> 16);
  if (number >= 8) emit(kMoveHigh | high_operands(number, 0));
}

void StreamWriter::thumb_without_memory() {
  emit(one_of({
      bits(0x1FFF),  // Shifts by a constant, ADD and SUB.
      bits(0x1FFF),
      bits(0x183F),           // The same, with 0 as the amount.
      0x2000 | bits(0x1FFF),  // With an 8-bit immediate.
      0x4800 | bits(0x07FF),  // A literal, from whatever code is there.
      0xA000 | bits(0x0FFF),  // An address from pc or sp.
      0xB000 | bits(0x00FF),  // Moves sp.
      0xDF00 | bits(0x007F),  // SWI, below the number of a semihosting call.
  }));
}

void StreamWriter::thumb_two_registers() {
  const Word rs = register_but();
  if (one_in(3)) set(rs, shift_amount());
  emit(0x4000 | bits(0x3C7) | rs << 3);
}

void StreamWriter::thumb_high_registers() {
  const Word rd = below(kPc);
  const Word rm = rd < 8 ? 8 + below(8) : below(16);  // ARMv4T wants at least one high register.
  emit(one_of({kAddHigh, kCompareHigh, kMoveHigh}) | high_operands(rd, rm));
}

void StreamWriter::thumb_register_offset() {
  static constexpr std::array<Word, 8> kAlignments{4, 2, 1, 1, 4, 2, 1, 2};
  const Word kind = below(8);
  const Word rn = register_but();
  const Word rm = register_but({rn});
  const Word offset = operand();
  set(rm, offset);
  set(rn, data_address(kAlignments.at(kind)) - offset);
  emit(0x5000 | kind << 9 | rm << 6 | rn << 3 | register_but());
}

void StreamWriter::thumb_immediate_offset() {
  static constexpr std::array<Word, 3> kSizes{4, 1, 2};
  const Word kind = below(3);
  const Word rn = register_but();
  const Word offset = below(32);
  set(rn, data_address(kSizes.at(kind)) - offset * kSizes.at(kind));
  emit((6 + kind) << 12 | bits(kThumbLoad | 7) | offset << 6 | rn << 3);
}

void StreamWriter::thumb_stack() {
  const Word offset = one_in(2) ? 0 : bits(0xFF);
  set(kSp, data_address(4) - 4 * offset);
  if (offset != 0) return emit(0x9000 | bits(kThumbLoad | 0x700) | offset);
  const Word list = 1 + below(0xFF);
  emit(one_of({0xB400, 0xB500, 0xBC00}) | list);  // push, push with lr, pop
}

void StreamWriter::thumb_multiple() {
  const Word rn = register_but();
  const Word at_least = 1U << register_but({rn});
  set(rn, data_address(4));
  emit(0xC000 | rn << 8 | (bits(kThumbLoad | 0xFF) & ~(1U << rn)) | at_least);
}

void StreamWriter::thumb_branch() {
  const Word conditional = 0xD000 | below(14) << 8;
  if (one_in(3)) {
    emit(0xE000);                                       // b 2f
    emit(0xE000);                                       // 1: b 3f
    return emit(one_of({conditional | 0xFD, 0xE7FD}));  // 2: b 1b; 3:
  }
  emit(conditional);
  emit(0x3000 | bits(0x7FF));  // adds, skipped or not
}

void StreamWriter::thumb_call() {
  if (one_in(2)) {
    emit(0xE000);  // b 2f
    emit(0xE001);  // 1: b 3f
    emit(0xF7FF);  // 2: bl 1b; 3:
    return emit(0xFFFD);
  }
  const Word target = landing_place();
  emit(0xF000);
  emit(0xF800 | (target - stream_.end() - 2) / 2);
  land(target);
}

void StreamWriter::thumb_write_pc() {
  Word target = landing_place() + bits(2);
  const Word rm = register_but();
  switch (below(3)) {
    case 0:
      set(rm, target | bits(1));
      emit(kMoveHigh | high_operands(kPc, rm));
      break;
    case 1:
      set(rm, 6);
      target = stream_.end() + 4 + 6;
      emit(kAddHigh | high_operands(kPc, rm));
      break;
    default:
      const Word address = data_address(4);
      const Word list = bits(0xFF);
      plant_return_address(address, list, target | 1);
      set(kSp, address);
      emit(0xBD00 | list);  // pop {list, pc}
  }
  land(target);
}

void StreamWriter::thumb_exchange() {
  if (one_in(4)) {
    thumb_align();
    emit(kExchange | kPc << 3);
    emit(0xDE00);  // Undefined, and jumped over.
    thumb_ = false;
    return;
  }
  const Word target = landing_place();
  const Word rm = below(kPc);
  const bool to_thumb = one_in(3);
  set(rm, target | (to_thumb ? 1 : 0));
  emit(kExchange | rm << 3);
  land(target, to_thumb);
}

}  // namespace tandem::test
