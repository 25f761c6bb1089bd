#include <algorithm>
#include <array>

#include "models/cpu/rv32/isa.hpp"

namespace tandem::rv32 {
namespace {

using enum Op;
using Row = std::uint8_t Timing::*;

Slot source(Encoding e, unsigned low) { return static_cast<Slot>(e.field(low, 5)); }
Slot destination(Encoding e) { return e.field(7, 5) == 0 ? kDiscard : source(e, 7); }

/// What is left of an instruction's cycles after its fetch and its other accesses.
std::uint8_t stalls(std::uint8_t cycles, int accesses = 0) {
  return static_cast<std::uint8_t>(cycles - 1 - accesses);
}

Operands registers(Encoding e, std::uint8_t stall_cycles) {
  return {.rd = destination(e),
          .rs1 = source(e, 15),
          .rs2 = source(e, 20),
          .stalls = stall_cycles,
          .immediate = e.signed_field(20, 12)};
}

template <Op kOp, Row kRow = &Timing::integer>
Instruction binary(Encoding e, const Timing& timing) {
  Operands operands = registers(e, stalls(timing.*kRow));
  operands.other_stalls = stalls(timing.divide_by_zero);
  return {.operation = Arithmetic{.op = kOp}, .operands = operands};
}

template <Op kOp, Row kRow = &Timing::integer>
Instruction immediate(Encoding e, const Timing& timing) {
  return {.operation = Arithmetic{.op = kOp, .immediate = true},
          .operands = registers(e, stalls(timing.*kRow))};
}

/// LUI and AUIPC: the decoder knows the result.
template <bool kFromPc>
Instruction upper(Encoding e, const Timing& timing) {
  return {.operation = Arithmetic{.op = kAdd, .immediate = true},
          .operands = {.rd = destination(e),
                       .stalls = stalls(timing.integer),
                       .immediate = (e.bits & ~0xFFFU) + (kFromPc ? e.location : 0)}};
}

template <std::uint8_t kBytes, bool kSigned>
Instruction load(Encoding e, const Timing& timing) {
  return {.operation = Load{.bytes = kBytes, .extends_sign = kSigned},
          .operands = registers(e, stalls(timing.load, 1))};
}

template <std::uint8_t kBytes>
Instruction store(Encoding e, const Timing& timing) {
  Operands operands = registers(e, stalls(timing.store, 1));
  operands.rd = kDiscard;
  operands.immediate = e.signed_field(25, 7) << 5 | e.field(7, 5);
  return {.operation = Store{.bytes = kBytes}, .operands = operands};
}

Instruction load_reserved(Encoding e, const Timing& timing) {
  return {.operation = Atomic{.kind = Atomic::Kind::kLoadReserved},
          .operands = registers(e, stalls(timing.load, 1))};
}

Instruction store_conditional(Encoding e, const Timing& timing) {
  return {.operation = Atomic{.kind = Atomic::Kind::kStoreConditional},
          .operands = registers(e, stalls(timing.store, 1))};
}

template <Op kOp, Atomic::Kind kKind = Atomic::Kind::kCombine>
Instruction atomic(Encoding e, const Timing& timing) {
  return {.operation = Atomic{.kind = kKind, .op = kOp},
          .operands = registers(e, stalls(timing.atomic, 2))};
}

template <Branch::Test kTest>
Instruction branch(Encoding e, const Timing& timing) {
  const std::uint32_t offset =
      e.signed_field(31, 1) << 12 | e.field(7, 1) << 11 | e.field(25, 6) << 5 | e.field(8, 4) << 1;
  return {.operation = Branch{.test = kTest, .negated = e.flag(12)},
          .operands = {.rs1 = source(e, 15),
                       .rs2 = source(e, 20),
                       .stalls = stalls(timing.branch_taken),
                       .other_stalls = stalls(timing.branch_not_taken),
                       .immediate = e.location + offset},
          .spins = offset == 0};
}

Instruction jump(Encoding e, const Timing& timing) {
  const std::uint32_t offset = e.signed_field(31, 1) << 20 | e.field(12, 8) << 12 |
                               e.field(20, 1) << 11 | e.field(21, 10) << 1;
  return {.operation = Jump{},
          .operands = {.rd = destination(e),
                       .stalls = stalls(timing.jump),
                       .immediate = e.location + offset},
          .ends_block = true,
          .spins = offset == 0};
}

Instruction jump_to_register(Encoding e, const Timing& timing) {
  return {.operation = Jump{.indirect = true},
          .operands = registers(e, stalls(timing.jump)),
          .ends_block = true};
}

/// Accesses happen in order, so there is nothing to wait for.
Instruction fence(Encoding /*e*/, const Timing& timing) {
  return {.operation = Arithmetic{}, .operands = {.stalls = stalls(timing.integer)}};
}

/// It fetches the next instruction anew, as a jump would.
Instruction fence_instructions(Encoding e, const Timing& timing) {
  return {.operation = Jump{},
          .operands = {.stalls = stalls(timing.jump), .immediate = e.location + 4},
          .ends_block = true};
}

Instruction csr(Encoding e, const Timing& timing) {
  Operands operands{.rd = destination(e), .stalls = stalls(timing.csr), .immediate = e.bits};
  (e.flag(14) ? operands.rs2 : operands.rs1) = source(e, 15);
  return {.operation = CsrAccess{}, .operands = operands};
}

Instruction custom(Encoding e, const Timing& timing) {
  Operands operands = registers(e, stalls(timing.integer));
  operands.immediate = e.bits;
  return {.operation = Custom{}, .operands = operands};
}

template <System::Kind kKind, Row kRow>
Instruction system(Encoding /*e*/, const Timing& timing) {
  return {.operation = System{.kind = kKind},
          .operands = {.stalls = stalls(timing.*kRow)},
          .ends_block = true};
}

// The masks of an opcode; with funct3; with funct7 too; and with all of the top 12 bits.
constexpr std::uint32_t kU = 0x0000'007F;
constexpr std::uint32_t kF3 = 0x0000'707F;
constexpr std::uint32_t kF7 = 0xFE00'707F;
constexpr std::uint32_t kF12 = 0xFFF0'707F;
constexpr std::uint32_t kAmo = 0xF800'707F;
constexpr std::uint32_t kAll = 0xFFFF'FFFF;
constexpr Row kBits = &Timing::bit_manipulation;
constexpr unsigned kBoth = kZbb | kZbkb;

// clang-format off
constexpr auto kFormats = std::to_array<Format>({
    {{"lui",       kU,   0x0000'0037, upper<false>}, kI},
    {{"auipc",     kU,   0x0000'0017, upper<true>}, kI},
    {{"jal",       kU,   0x0000'006F, jump}, kI},
    {{"jalr",      kF3,  0x0000'0067, jump_to_register}, kI},
    {{"beq",       kF3,  0x0000'0063, branch<Branch::Test::kEqual>}, kI},
    {{"bne",       kF3,  0x0000'1063, branch<Branch::Test::kEqual>}, kI},
    {{"blt",       kF3,  0x0000'4063, branch<Branch::Test::kLess>}, kI},
    {{"bge",       kF3,  0x0000'5063, branch<Branch::Test::kLess>}, kI},
    {{"bltu",      kF3,  0x0000'6063, branch<Branch::Test::kLessUnsigned>}, kI},
    {{"bgeu",      kF3,  0x0000'7063, branch<Branch::Test::kLessUnsigned>}, kI},
    {{"lb",        kF3,  0x0000'0003, load<1, true>}, kI},
    {{"lh",        kF3,  0x0000'1003, load<2, true>}, kI},
    {{"lw",        kF3,  0x0000'2003, load<4, false>}, kI},
    {{"lbu",       kF3,  0x0000'4003, load<1, false>}, kI},
    {{"lhu",       kF3,  0x0000'5003, load<2, false>}, kI},
    {{"sb",        kF3,  0x0000'0023, store<1>}, kI},
    {{"sh",        kF3,  0x0000'1023, store<2>}, kI},
    {{"sw",        kF3,  0x0000'2023, store<4>}, kI},
    {{"addi",      kF3,  0x0000'0013, immediate<kAdd>}, kI},
    {{"slti",      kF3,  0x0000'2013, immediate<kSlt>}, kI},
    {{"sltiu",     kF3,  0x0000'3013, immediate<kSltu>}, kI},
    {{"xori",      kF3,  0x0000'4013, immediate<kXor>}, kI},
    {{"ori",       kF3,  0x0000'6013, immediate<kOr>}, kI},
    {{"andi",      kF3,  0x0000'7013, immediate<kAnd>}, kI},
    {{"slli",      kF7,  0x0000'1013, immediate<kSll>}, kI},
    {{"srli",      kF7,  0x0000'5013, immediate<kSrl>}, kI},
    {{"srai",      kF7,  0x4000'5013, immediate<kSra>}, kI},
    {{"add",       kF7,  0x0000'0033, binary<kAdd>}, kI},
    {{"sub",       kF7,  0x4000'0033, binary<kSub>}, kI},
    {{"sll",       kF7,  0x0000'1033, binary<kSll>}, kI},
    {{"slt",       kF7,  0x0000'2033, binary<kSlt>}, kI},
    {{"sltu",      kF7,  0x0000'3033, binary<kSltu>}, kI},
    {{"xor",       kF7,  0x0000'4033, binary<kXor>}, kI},
    {{"srl",       kF7,  0x0000'5033, binary<kSrl>}, kI},
    {{"sra",       kF7,  0x4000'5033, binary<kSra>}, kI},
    {{"or",        kF7,  0x0000'6033, binary<kOr>}, kI},
    {{"and",       kF7,  0x0000'7033, binary<kAnd>}, kI},
    {{"fence",     kF3,  0x0000'000F, fence}, kI},
    {{"fence.i",   kF3,  0x0000'100F, fence_instructions}, kI},
    {{"ecall",     kAll, 0x0000'0073, system<System::Kind::kCall, &Timing::trap>}, kI},
    {{"ebreak",    kAll, 0x0010'0073, system<System::Kind::kBreak, &Timing::trap>}, kI},
    {{"mret",      kAll, 0x3020'0073, system<System::Kind::kReturn, &Timing::jump>}, kI},
    {{"wfi",       kAll, 0x1050'0073, system<System::Kind::kSleep, &Timing::integer>}, kI},
    {{"csrrw",     kF3,  0x0000'1073, csr}, kI},
    {{"csrrs",     kF3,  0x0000'2073, csr}, kI},
    {{"csrrc",     kF3,  0x0000'3073, csr}, kI},
    {{"csrrwi",    kF3,  0x0000'5073, csr}, kI},
    {{"csrrsi",    kF3,  0x0000'6073, csr}, kI},
    {{"csrrci",    kF3,  0x0000'7073, csr}, kI},
    {{"custom-0",  kU,   0x0000'000B, custom}, kI},
    {{"custom-1",  kU,   0x0000'002B, custom}, kI},
    {{"mul",       kF7,  0x0200'0033, binary<kMul, &Timing::multiply>}, kM},
    {{"mulh",      kF7,  0x0200'1033, binary<kMulh, &Timing::multiply_high>}, kM},
    {{"mulhsu",    kF7,  0x0200'2033, binary<kMulhsu, &Timing::multiply_high>}, kM},
    {{"mulhu",     kF7,  0x0200'3033, binary<kMulhu, &Timing::multiply_high>}, kM},
    {{"div",       kF7,  0x0200'4033, binary<kDiv, &Timing::divide>}, kM},
    {{"divu",      kF7,  0x0200'5033, binary<kDivu, &Timing::divide>}, kM},
    {{"rem",       kF7,  0x0200'6033, binary<kRem, &Timing::divide>}, kM},
    {{"remu",      kF7,  0x0200'7033, binary<kRemu, &Timing::divide>}, kM},
    {{"lr.w",      0xF9F0'707F, 0x1000'202F, load_reserved}, kA},
    {{"sc.w",      kAmo, 0x1800'202F, store_conditional}, kA},
    {{"amoswap.w", kAmo, 0x0800'202F, atomic<kAdd, Atomic::Kind::kSwap>}, kA},
    {{"amoadd.w",  kAmo, 0x0000'202F, atomic<kAdd>}, kA},
    {{"amoxor.w",  kAmo, 0x2000'202F, atomic<kXor>}, kA},
    {{"amoand.w",  kAmo, 0x6000'202F, atomic<kAnd>}, kA},
    {{"amoor.w",   kAmo, 0x4000'202F, atomic<kOr>}, kA},
    {{"amomin.w",  kAmo, 0x8000'202F, atomic<kMin>}, kA},
    {{"amomax.w",  kAmo, 0xA000'202F, atomic<kMax>}, kA},
    {{"amominu.w", kAmo, 0xC000'202F, atomic<kMinu>}, kA},
    {{"amomaxu.w", kAmo, 0xE000'202F, atomic<kMaxu>}, kA},
    {{"sh1add",    kF7,  0x2000'2033, binary<kSh1add, kBits>}, kZba},
    {{"sh2add",    kF7,  0x2000'4033, binary<kSh2add, kBits>}, kZba},
    {{"sh3add",    kF7,  0x2000'6033, binary<kSh3add, kBits>}, kZba},
    {{"andn",      kF7,  0x4000'7033, binary<kAndn, kBits>}, kBoth},
    {{"orn",       kF7,  0x4000'6033, binary<kOrn, kBits>}, kBoth},
    {{"xnor",      kF7,  0x4000'4033, binary<kXnor, kBits>}, kBoth},
    {{"min",       kF7,  0x0A00'4033, binary<kMin, kBits>}, kZbb},
    {{"minu",      kF7,  0x0A00'5033, binary<kMinu, kBits>}, kZbb},
    {{"max",       kF7,  0x0A00'6033, binary<kMax, kBits>}, kZbb},
    {{"maxu",      kF7,  0x0A00'7033, binary<kMaxu, kBits>}, kZbb},
    {{"pack",      kF7,  0x0800'4033, binary<kPack, kBits>}, kZbkb},
    {{"packh",     kF7,  0x0800'7033, binary<kPackh, kBits>}, kZbkb},
    {{"zext.h",    kF12, 0x0800'4033, binary<kPack, kBits>}, kZbb},
    {{"rol",       kF7,  0x6000'1033, binary<kRol, &Timing::rotate>}, kBoth},
    {{"ror",       kF7,  0x6000'5033, binary<kRor, &Timing::rotate>}, kBoth},
    {{"rori",      kF7,  0x6000'5013, immediate<kRor, &Timing::rotate>}, kBoth},
    {{"clz",       kF12, 0x6000'1013, immediate<kClz, kBits>}, kZbb},
    {{"ctz",       kF12, 0x6010'1013, immediate<kCtz, kBits>}, kZbb},
    {{"cpop",      kF12, 0x6020'1013, immediate<kCpop, kBits>}, kZbb},
    {{"sext.b",    kF12, 0x6040'1013, immediate<kSextB, kBits>}, kZbb},
    {{"sext.h",    kF12, 0x6050'1013, immediate<kSextH, kBits>}, kZbb},
    {{"orc.b",     kF12, 0x2870'5013, immediate<kOrcB, kBits>}, kZbb},
    {{"rev8",      kF12, 0x6980'5013, immediate<kRev8, kBits>}, kBoth},
    {{"brev8",     kF12, 0x6870'5013, immediate<kBrev8, kBits>}, kZbkb},
    {{"zip",       kF12, 0x08F0'1013, immediate<kZip, kBits>}, kZbkb},
    {{"unzip",     kF12, 0x08F0'5013, immediate<kUnzip, kBits>}, kZbkb},
    {{"clmul",     kF7,  0x0A00'1033, binary<kClmul, &Timing::carryless_multiply>}, kZbc},
    {{"clmulr",    kF7,  0x0A00'2033, binary<kClmulr, &Timing::carryless_multiply>}, kZbc},
    {{"clmulh",    kF7,  0x0A00'3033, binary<kClmulh, &Timing::carryless_multiply>}, kZbc},
});
// clang-format on

}  // namespace

std::span<const Format> formats() { return kFormats; }

Instruction Isa::decode(std::uint32_t bits, std::uint32_t location) const {
  const bool compressing = (extensions & kC) != 0;
  if (!compressing && location % 4 != 0)
    return {.operation = System{.kind = System::Kind::kMisaligned}, .ends_block = true};

  const unsigned bytes = size(bits, location);
  Encoding encoding{.bits = bits, .location = location};
  if (bytes == 2 && compressing) {
    const auto short_forms = compressed_formats();
    const auto form =
        std::ranges::find_if(short_forms, [bits](const auto& each) { return each.matches(bits); });
    encoding.bits = form == short_forms.end() ? 0 : form->decode(encoding);
  }
  const auto* const format = std::ranges::find_if(kFormats, [&](const Format& each) {
    return each.matches(encoding.bits) && (each.extensions & extensions) != 0;
  });
  if (format == kFormats.end())
    return {.operation = System{}, .operands = {.immediate = bits}, .ends_block = true};

  Instruction instruction = format->decode(encoding, timing);
  instruction.operands.size = static_cast<std::uint8_t>(bytes);
  instruction.may_grow_stack = instruction.operands.rd == kSp;
  return instruction;
}

}  // namespace tandem::rv32
