#include <array>

#include "models/cpu/arm7tdmi/decoding.hpp"

namespace tandem::arm {
namespace {

constexpr std::uint32_t kThumbSemihostingCall = 0xAB;

Instruction with_flags(Alu alu, Shift shift, Operands operands) {
  return data_processing({.alu = alu, .shift = shift, .set_flags = true}, operands);
}

Instruction shift_by_constant(Encoding e) {
  return with_flags(Alu::kMov, constant_shift(e.field(11, 2), e.field(6, 5)),
                    {.rd = e.low_register(0), .rm = e.low_register(3), .immediate = e.field(6, 5)});
}

Instruction add_or_subtract(Encoding e) {
  return with_flags(e.flag(9) ? Alu::kSub : Alu::kAdd,
                    e.flag(10) ? Shift::kImmediate : Shift::kNone,
                    {.rd = e.low_register(0),
                     .rn = e.low_register(3),
                     .rm = e.low_register(6),
                     .immediate = e.field(6, 3)});
}

Instruction byte_immediate(Encoding e) {
  static constexpr std::array kOperations{Alu::kMov, Alu::kCmp, Alu::kAdd, Alu::kSub};
  return with_flags(kOperations.at(e.field(11, 2)), Shift::kImmediate,
                    {.rd = e.low_register(8), .rn = e.low_register(8), .immediate = e.field(0, 8)});
}

template <Shift kShift>
Instruction shift_by_register(Encoding e) {
  return with_flags(Alu::kMov, kShift,
                    {.rd = e.low_register(0), .rm = e.low_register(0), .rs = e.low_register(3)});
}

Instruction negate(Encoding e) {
  return with_flags(Alu::kRsb, Shift::kImmediate,
                    {.rd = e.low_register(0), .rn = e.low_register(3)});
}

/// Rd is the multiplier's Rs, so its old value decides the cycles.
Instruction multiply(Encoding e) {
  return {.operation = Multiply{.set_flags = true},
          .operands = {.rd = e.low_register(0), .rm = e.low_register(3), .rs = e.low_register(0)}};
}

/// The two-register operations that are left have their ARM opcodes.
Instruction alu(Encoding e) {
  return with_flags(static_cast<Alu>(e.field(6, 4)), Shift::kNone,
                    {.rd = e.low_register(0), .rn = e.low_register(0), .rm = e.low_register(3)});
}

Instruction thumb_exchange(Encoding e) { return branch_exchange(e.any_register(3)); }

template <Alu kAlu>
Instruction high_registers(Encoding e) {
  const auto first = static_cast<Slot>(e.field(7, 1) << 3 | e.field(0, 3));
  return data_processing({.alu = kAlu, .shift = Shift::kNone, .set_flags = kAlu == Alu::kCmp},
                         {.rd = first, .rn = first, .rm = e.any_register(3)});
}

Instruction load_literal(Encoding e) {
  return transfer({.load = true},
                  {.rd = e.low_register(8), .rn = kPc, .immediate = 4 * e.field(0, 8)}, e.location);
}

Instruction register_offset(Encoding e) {
  static constexpr std::array kData{Data::kWord, Data::kHalf, Data::kByte, Data::kSignedByte,
                                    Data::kWord, Data::kHalf, Data::kByte, Data::kSignedHalf};
  const std::uint32_t code = e.field(9, 3);
  return transfer({.load = code >= 3, .data = kData.at(code), .offset = Shift::kNone},
                  {.rd = e.low_register(0), .rn = e.low_register(3), .rm = e.low_register(6)},
                  e.location);
}

template <Data kData, std::uint32_t kScale>
Instruction immediate_offset(Encoding e) {
  return transfer(
      {.load = e.flag(11), .data = kData},
      {.rd = e.low_register(0), .rn = e.low_register(3), .immediate = kScale * e.field(6, 5)},
      e.location);
}

Instruction stack_offset(Encoding e) {
  return transfer({.load = e.flag(11)},
                  {.rd = e.low_register(8), .rn = kSp, .immediate = 4 * e.field(0, 8)}, e.location);
}

Instruction address_from_pc(Encoding e) {
  return data_processing(
      {.alu = Alu::kMov},
      {.rd = e.low_register(8), .immediate = (pc_at(e.location) & ~3U) + 4 * e.field(0, 8)});
}

Instruction address_from_sp(Encoding e) {
  return data_processing({.alu = Alu::kAdd},
                         {.rd = e.low_register(8), .rn = kSp, .immediate = 4 * e.field(0, 8)});
}

Instruction adjust_stack(Encoding e) {
  return data_processing({.alu = e.flag(7) ? Alu::kSub : Alu::kAdd},
                         {.rd = kSp, .rn = kSp, .immediate = 4 * e.field(0, 7)});
}

Instruction push(Encoding e) {
  return block_transfer({.write_back = true}, {.up = false, .before = true}, kSp,
                        e.field(8, 1) << kLr | e.field(0, 8));
}

Instruction pop(Encoding e) {
  return block_transfer({.load = true, .write_back = true}, {.up = true, .before = false}, kSp,
                        e.field(8, 1) << kPc | e.field(0, 8));
}

Instruction thumb_multiple(Encoding e) {
  return block_transfer({.load = e.flag(11), .write_back = true}, {.up = true, .before = false},
                        e.low_register(8), e.field(0, 8));
}

Instruction thumb_software_interrupt(Encoding e) {
  return system_call(e.field(0, 8) == kThumbSemihostingCall ? SystemCall::Kind::kSemihosting
                                                            : SystemCall::Kind::kSoftwareInterrupt);
}

Instruction conditional_branch(Encoding e) {
  return branch({.condition = static_cast<Condition>(e.field(8, 4))}, e.location,
                e.signed_field(0, 8) << 1);
}

Instruction plain_branch(Encoding e) { return branch({}, e.location, e.signed_field(0, 11) << 1); }

Instruction call_first_half(Encoding e) {
  return data_processing(
      {.alu = Alu::kMov},
      {.rd = kLr, .immediate = pc_at(e.location) + (e.signed_field(0, 11) << 12)});
}

Instruction call_second_half(Encoding e) {
  return {
      .operation = ThumbCall{}, .operands = {.immediate = e.field(0, 11) << 1}, .ends_block = true};
}

// clang-format off
constexpr auto kThumbFormats = std::to_array<Format>({
    {"ADD, SUB",                        0xF800, 0x1800, add_or_subtract},
    {"LSL, LSR, ASR by constant",       0xE000, 0x0000, shift_by_constant},
    {"MOV, CMP, ADD, SUB, immediate",   0xE000, 0x2000, byte_immediate},
    {"LSL by register",                 0xFFC0, 0x4080, shift_by_register<Shift::kLslByRegister>},
    {"LSR by register",                 0xFFC0, 0x40C0, shift_by_register<Shift::kLsrByRegister>},
    {"ASR by register",                 0xFFC0, 0x4100, shift_by_register<Shift::kAsrByRegister>},
    {"ROR",                             0xFFC0, 0x41C0, shift_by_register<Shift::kRorByRegister>},
    {"NEG",                             0xFFC0, 0x4240, negate},
    {"MUL",                             0xFFC0, 0x4340, multiply},
    {"two-register operations",         0xFC00, 0x4000, alu},
    {"ADD, high registers",             0xFF00, 0x4400, high_registers<Alu::kAdd>},
    {"CMP, high registers",             0xFF00, 0x4500, high_registers<Alu::kCmp>},
    {"MOV, high registers",             0xFF00, 0x4600, high_registers<Alu::kMov>},
    {"BX",                              0xFF80, 0x4700, thumb_exchange},
    {"LDR, literal",                    0xF800, 0x4800, load_literal},
    {"load, store, register offset",    0xF000, 0x5000, register_offset},
    {"LDR, STR, immediate offset",      0xF000, 0x6000, immediate_offset<Data::kWord, 4>},
    {"LDRB, STRB, immediate offset",    0xF000, 0x7000, immediate_offset<Data::kByte, 1>},
    {"LDRH, STRH, immediate offset",    0xF000, 0x8000, immediate_offset<Data::kHalf, 2>},
    {"LDR, STR on the stack",           0xF000, 0x9000, stack_offset},
    {"ADD to pc",                       0xF800, 0xA000, address_from_pc},
    {"ADD to sp",                       0xF800, 0xA800, address_from_sp},
    {"ADD, SUB into sp",                0xFF00, 0xB000, adjust_stack},
    {"PUSH",                            0xFE00, 0xB400, push},
    {"POP",                             0xFE00, 0xBC00, pop},
    {"LDMIA, STMIA",                    0xF000, 0xC000, thumb_multiple},
    {"SWI",                             0xFF00, 0xDF00, thumb_software_interrupt},
    {"undefined, among branches",       0xFF00, 0xDE00, undefined},
    {"B, conditional",                  0xF000, 0xD000, conditional_branch},
    {"B",                               0xF800, 0xE000, plain_branch},
    {"BL, first half",                  0xF800, 0xF000, call_first_half},
    {"BL, second half",                 0xF800, 0xF800, call_second_half},
    {"undefined",                       0x0000, 0x0000, undefined},
});
// clang-format on

}  // namespace

std::span<const Format> thumb_formats() { return kThumbFormats; }

}  // namespace tandem::arm
