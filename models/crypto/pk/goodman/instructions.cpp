#include "models/crypto/pk/goodman/instructions.hpp"

#include <array>

#include "models/crypto/pk/goodman/sha1.hpp"

namespace tandem::pk::goodman {
namespace {

constexpr unsigned kInteger = kNeedsLength | kNeedsOddModulus;
constexpr unsigned kBinary = kNeedsLength | kNeedsField;

void add_or_subtract(const Machine& m) {
  const bool subtracts = (m.command.c & 4) != 0;
  const Number whole = subtracts ? m.a() - m.b() : m.a() + m.b() + (m.command.c & 1);
  m.give(m.datapath.added((m.command.c & 2) != 0 ? whole >> 1 : whole));
}

void modular_product(const Machine& m) {
  const Number scale = m.c();
  m.give(m.microcode.montgomery_product(m.microcode.montgomery_product(m.a(), m.b()), scale));
}

void add_points(const Machine& m) {
  const auto sum =
      m.microcode.sum(m.microcode.point_at(m.command.a), m.microcode.point_at(m.command.b));
  if (m.command.c == 0) return m.microcode.set_point(m.command.to, sum);
  m.run.tick(2);
}

void hash_block(const Machine& m) {
  const Storage& storage = m.run.storage();
  const Number state = compress(m.run, kDatapathPlace, storage.number(m.command.a, kSha1StateBits),
                                storage.number(m.command.b, kSha1BlockBits));
  m.run.write(m.command.to, state, kSha1StateBits);
  m.run.tick();
}

constexpr auto kInstructions = std::to_array<Instruction>({
    {kMultiply, kInteger | kNeedsA | kNeedsB,
     [](const Machine& m) { m.give(m.microcode.montgomery_product(m.a(), m.b())); }},
    {kGfMultiply, kBinary, [](const Machine& m) { m.give(m.microcode.gf_product(m.a(), m.b())); }},
    {kPower, kInteger | kNeedsExponent | kNeedsA | kNeedsScaleInB,
     [](const Machine& m) { m.give(m.microcode.power(m.a(), m.b())); }},

    {{"SET_LENGTH", kSetLength, "LENGTH = C + 1."},
     0,
     [](const Machine& m) {
       m.run.storage().length = m.command.c + 1;
       m.run.tick();
     }},
    {{"REG_CLEAR", 9, "Clears those of R0 to R7 whose bits are set in C."},
     kNeedsLength,
     [](const Machine& m) { m.datapath.clear(m.command.c); }},
    {{"REG_MOVE", 10, "TO = A."}, kNeedsLength, [](const Machine& m) { m.give(m.a()); }},
    {{"REG_LOAD", 11, "TO takes operand 12, the interface's, 32 bits in a cycle."},
     kNeedsLength,
     [](const Machine& m) { m.datapath.transfer(m.command.to, kPort); }},
    {{"REG_UNLOAD", 12, "Operand 12 takes A in the same way."},
     kNeedsLength,
     [](const Machine& m) { m.datapath.transfer(kPort, m.command.a); }},
    {{"COMP", 13, "Compares A with B, for GREATER and EQUAL."},
     kNeedsLength,
     [](const Machine& m) { m.datapath.compare(m.a(), m.b()); }},
    {{"ADD_SUB", 14,
      "TO = A + B + bit 0 of C, or with bit 2 of C, A - B. With bit 1 of C, that is halved."},
     kNeedsLength,
     add_or_subtract},
    {{"MOD_ADD", 15, "TO = A + B + bit 0 of C, less MODULUS if that fits."},
     kNeedsLength,
     [](const Machine& m) { m.give(m.datapath.modular_sum(m.a() + m.b() + (m.command.c & 1))); }},
    {{"MOD_SUB", 16, "TO = A - B, plus MODULUS if that is negative."},
     kNeedsLength,
     [](const Machine& m) { m.give(m.datapath.modular_difference(m.a(), m.b())); }},
    {{"MONTRED_A", 17, "Pc + Ps = register A / 2^LENGTH modulo MODULUS. MOD_ADD joins the two."},
     kInteger,
     [](const Machine& m) { m.datapath.montgomery(Datapath::By::kOne); }},
    {{"MONTMULT", 18, "The same of register A times register B."},
     kInteger,
     [](const Machine& m) { m.datapath.montgomery(Datapath::By::kB); }},
    {{"MONTRED", 19, "The same of Pc + Ps."},
     kInteger,
     [](const Machine& m) { m.datapath.montgomery(Datapath::By::kNothing); }},
    {{"MOD", 20,
      "TO = B * 2^LENGTH + A modulo MODULUS. Operand C holds 2^(2 LENGTH) modulo MODULUS."},
     kInteger | kNeedsB | kNeedsScaleInC,
     [](const Machine& m) { m.give(m.microcode.reduced(m.a(), m.b(), m.c())); }},
    {{"MOD_MULT", 21, "TO = A * B modulo MODULUS, with the same C."},
     kInteger | kNeedsA | kNeedsB | kNeedsScaleInC,
     modular_product},
    {{"MOD_INV", 22, "TO = 1 / A modulo MODULUS, or 0 if there is none. It overwrites R0 to R3."},
     kInteger | kNeedsA,
     [](const Machine& m) { m.give(m.microcode.inverse(m.a())); }},
    {{"MOD_EXP", 23, "POWER with the constant in operand C. Both overwrite R0 to R3."},
     kInteger | kNeedsExponent | kNeedsA | kNeedsScaleInC,
     [](const Machine& m) { m.give(m.microcode.power(m.a(), m.c())); }},
    {{"GF_ADD", 24, "TO = A + B over GF(2)."},
     kNeedsLength,
     [](const Machine& m) { m.give(m.a() ^ m.b()); }},
    {{"GF_MULT", 25, "Pc = register A times register B, modulo x^LENGTH + MODULUS."},
     kBinary,
     [](const Machine& m) { m.datapath.gf_multiply(); }},
    {{"GF_INV", 26, "Register A = 1 / Pc in that field. It overwrites register B, Pc and Ps."},
     kBinary,
     [](const Machine& m) {
       m.datapath.set(kRegB, 1);
       m.datapath.gf_divide();
     }},
    {{"GF_INVMULT", 27, "Register A = register B / Pc, likewise."},
     kBinary,
     [](const Machine& m) { m.datapath.gf_divide(); }},
    {{"GF_EXP", 28, "TO = A^EXPONENT in that field. It overwrites R0 to R3."},
     kBinary | kNeedsExponent,
     [](const Machine& m) { m.give(m.microcode.gf_power(m.a())); }},
    {{"EC_ADD", 29,
      "The point in TO and TO + 1 takes the sum of those at A and B, on the curve whose a is R6. "
      "(0, 0) is infinity. Unless C is 0, the sum is dropped."},
     kBinary | kNeedsPoints,
     add_points},
    {{"EC_DOUBLE", 30, "It takes twice the point at A."},
     kBinary | kNeedsPoints,
     [](const Machine& m) {
       m.microcode.set_point(m.command.to, m.microcode.doubled(m.microcode.point_at(m.command.a)));
     }},
    {{"EC_MULT", 31, "(R4, R5) = EXPONENT times (R2, R3). It overwrites R7."},
     kBinary | kNeedsExponent,
     [](const Machine& m) { m.microcode.multiply_point(); }},

    {{"SHA1", kSha1,
      "TO = SHA-1's state after the 512-bit block B, from the 160-bit state A. Each has its first "
      "word at the top."},
     0,
     hash_block},
});

}  // namespace

std::span<const Instruction> instructions() { return kInstructions; }

}  // namespace tandem::pk::goodman
