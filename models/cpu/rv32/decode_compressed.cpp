#include <array>

#include "models/cpu/rv32/isa.hpp"

namespace tandem::rv32 {
namespace {

using Word = std::uint32_t;

constexpr Word kIllegal = 0;
// The 32-bit instructions, with every operand zero. R marks those on two registers.
constexpr Word kAddi = 0x0013, kSlli = 0x1013, kSrli = 0x5013, kSrai = 0x4000'5013, kAndi = 0x7013;
constexpr Word kAddR = 0x0033, kSubR = 0x4000'0033, kXorR = 0x4033, kOrR = 0x6033, kAndR = 0x7033;
constexpr Word kLw = 0x2003, kSw = 0x2023, kLui = 0x0037, kJal = 0x006F, kJalr = 0x0067;
constexpr Word kBeq = 0x0063, kBne = 0x1063, kEbreak = 0x0010'0073;

/// `last` is an immediate or rs2.
Word with(Word instruction, Word rd, Word rs1, Word last) {
  return instruction | rd << 7 | rs1 << 15 | last << 20;
}
Word store_word(Word base, Word value, Word offset) {
  return with(kSw, offset & 31, base, value) | (offset >> 5) << 25;
}

Word first(Encoding e) { return e.field(7, 5); }
Word second(Encoding e) { return e.field(2, 5); }
// The short register fields name x8 to x15.
Word short_first(Encoding e) { return 8 + e.field(7, 3); }
Word short_second(Encoding e) { return 8 + e.field(2, 3); }
Word small_number(Encoding e) { return e.signed_field(12, 1) << 5 | e.field(2, 5); }
Word word_offset(Encoding e) {
  return e.field(5, 1) << 6 | e.field(10, 3) << 3 | e.field(6, 1) << 2;
}

Word address_on_stack(Encoding e) {
  const Word offset =
      e.field(7, 4) << 6 | e.field(11, 2) << 4 | e.field(5, 1) << 3 | e.field(6, 1) << 2;
  return offset == 0 ? kIllegal : with(kAddi, short_second(e), kSp, offset);
}

Word load(Encoding e) { return with(kLw, short_second(e), short_first(e), word_offset(e)); }
Word store(Encoding e) { return store_word(short_first(e), short_second(e), word_offset(e)); }
Word add_immediate(Encoding e) { return with(kAddi, first(e), first(e), small_number(e)); }
Word load_immediate(Encoding e) { return with(kAddi, first(e), 0, small_number(e)); }

Word adjust_stack(Encoding e) {
  const Word offset = e.signed_field(12, 1) << 9 | e.field(3, 2) << 7 | e.field(5, 1) << 6 |
                      e.field(2, 1) << 5 | e.field(6, 1) << 4;
  return offset == 0 ? kIllegal : with(kAddi, kSp, kSp, offset);
}

Word load_upper(Encoding e) {
  return small_number(e) == 0 ? kIllegal : kLui | first(e) << 7 | small_number(e) << 12;
}

template <Word kInstruction>
Word short_immediate(Encoding e) {
  return with(kInstruction, short_first(e), short_first(e), small_number(e));
}

template <Word kInstruction>
Word short_registers(Encoding e) {
  return with(kInstruction, short_first(e), short_first(e), short_second(e));
}

template <Word kLink>
Word jump(Encoding e) {
  // Bits 10 to 1 of the offset; its sign fills the rest.
  const Word low = e.field(8, 1) << 9 | e.field(9, 2) << 7 | e.field(6, 1) << 6 |
                   e.field(7, 1) << 5 | e.field(2, 1) << 4 | e.field(11, 1) << 3 | e.field(3, 3);
  return kJal | kLink << 7 | low << 21 | (e.signed_field(12, 1) & 0x801F'F000);
}

template <Word kInstruction>
Word branch_on_zero(Encoding e) {
  const Word upper = e.field(5, 2) << 1 | e.field(2, 1);   // Bits 7 to 5 of the offset.
  const Word lower = e.field(10, 2) << 2 | e.field(3, 2);  // Bits 4 to 1.
  return kInstruction | short_first(e) << 15 | upper << 25 | lower << 8 |
         (e.signed_field(12, 1) & 0xF000'0080);
}

Word shift_left(Encoding e) { return with(kSlli, first(e), first(e), second(e)); }

Word load_from_stack(Encoding e) {
  const Word offset = e.field(2, 2) << 6 | e.field(12, 1) << 5 | e.field(4, 3) << 2;
  return first(e) == 0 ? kIllegal : with(kLw, first(e), kSp, offset);
}

Word store_on_stack(Encoding e) {
  return store_word(kSp, second(e), e.field(7, 2) << 6 | e.field(9, 4) << 2);
}

template <Word kLink>
Word jump_to_register(Encoding e) {
  return first(e) == 0 ? kIllegal : with(kJalr, kLink, first(e), 0);
}

Word move(Encoding e) { return with(kAddR, first(e), 0, second(e)); }
Word add(Encoding e) { return with(kAddR, first(e), first(e), second(e)); }
Word breakpoint(Encoding /*e*/) { return kEbreak; }

// clang-format off
constexpr auto kCompressedFormats = std::to_array<CompressedFormat>({
    {"c.addi4spn", 0xE003, 0x0000, address_on_stack},
    {"c.lw",       0xE003, 0x4000, load},
    {"c.sw",       0xE003, 0xC000, store},
    {"c.addi",     0xE003, 0x0001, add_immediate},
    {"c.jal",      0xE003, 0x2001, jump<kRa>},
    {"c.li",       0xE003, 0x4001, load_immediate},
    {"c.addi16sp", 0xEF83, 0x6101, adjust_stack},
    {"c.lui",      0xE003, 0x6001, load_upper},
    {"c.srli",     0xFC03, 0x8001, short_immediate<kSrli>},
    {"c.srai",     0xFC03, 0x8401, short_immediate<kSrai>},
    {"c.andi",     0xEC03, 0x8801, short_immediate<kAndi>},
    {"c.sub",      0xFC63, 0x8C01, short_registers<kSubR>},
    {"c.xor",      0xFC63, 0x8C21, short_registers<kXorR>},
    {"c.or",       0xFC63, 0x8C41, short_registers<kOrR>},
    {"c.and",      0xFC63, 0x8C61, short_registers<kAndR>},
    {"c.j",        0xE003, 0xA001, jump<0>},
    {"c.beqz",     0xE003, 0xC001, branch_on_zero<kBeq>},
    {"c.bnez",     0xE003, 0xE001, branch_on_zero<kBne>},
    {"c.slli",     0xF003, 0x0002, shift_left},
    {"c.lwsp",     0xE003, 0x4002, load_from_stack},
    {"c.jr",       0xF07F, 0x8002, jump_to_register<0>},
    {"c.mv",       0xF003, 0x8002, move},
    {"c.ebreak",   0xFFFF, 0x9002, breakpoint},
    {"c.jalr",     0xF07F, 0x9002, jump_to_register<kRa>},
    {"c.add",      0xF003, 0x9002, add},
    {"c.swsp",     0xE003, 0xC002, store_on_stack},
});
// clang-format on

}  // namespace

std::span<const CompressedFormat> compressed_formats() { return kCompressedFormats; }

}  // namespace tandem::rv32
