#include "models/crypto/pk/goodman/goodman.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/crypto/pk/front_end.hpp"
#include "models/crypto/pk/goodman/counters.hpp"
#include "models/crypto/pk/goodman/instructions.hpp"
#include "models/crypto/pk/goodman/sha1.hpp"

namespace tandem::pk::goodman {
namespace {

constexpr unsigned kNarrowest = 8;

const Offer<Goodman> kOffer;

const Instruction& instruction_of(const Command& command) {
  return *std::ranges::find_if(instructions(),
                               [&](const Instruction& each) { return command.is(each.operation); });
}

void require_scale(const Number& modulus, const Storage& storage, Place operand) {
  if (storage.number(operand) == two_to(2 * storage.length) % modulus) return;
  throw Refusal{kBadConstant,
                fmt::format("a wrong constant in operand {}; write 2^{} modulo MODULUS", operand,
                            2 * storage.length)};
}

void require_integers(const Storage& storage, const Command& command, unsigned needs) {
  const Number modulus = require_modulus(storage);
  require_odd(modulus);
  if ((needs & kNeedsA) != 0) require_below(modulus, storage, command.a);
  if ((needs & kNeedsB) != 0) require_below(modulus, storage, command.b);
  if ((needs & kNeedsScaleInB) != 0) require_scale(modulus, storage, command.b);
  if ((needs & kNeedsScaleInC) != 0) require_scale(modulus, storage, command.c);
}

}  // namespace

Kind Goodman::kind() {
  std::vector<NamedValue> operations;
  for (const Instruction& each : instructions()) operations.push_back(each.operation);
  return {.name = "pk.goodman",
          .help =
              "Goodman and Chandrakasan's processor for integers, GF(2^n), binary curves and "
              "SHA-1. Operands 0 to 7 are R0 to R7, and 8 to 11 are its registers A, B, Pc and "
              "Ps, which microcode overwrites.",
          .operations = std::move(operations),
          .area =
              "Derived: for each bit two full adders, two ANDs, six multiplexers, a fast adder "
              "and a comparator; and the hash engine.",
          .counters = {kProducts, kDivisions, kDivisionCycles}};
}

Shape Goodman::shape() const {
  const std::uint64_t bits = width_;
  const std::uint64_t cells = adder_ge(2 * bits) + Gates{.ands = (2 + 6 * 2) * bits}.equivalents();
  const std::uint64_t hash = register_ge(kSha1BlockBits + kSha1StateBits) + adder_ge(9 * 32ULL);
  return {.width = width_,
          .operands = kOperandCount,
          .exponents = 1,
          .datapath_ge = cells + adder_ge(3 * bits) + register_ge(bits) + hash,
          .parts = {{"sha1", kSha1StateBits}},
          .wires = 4 * (width_ + 2) + 32};
}

void Goodman::check(const Storage& storage, const Command& command) const {
  if (command.operation == kSetLength) require_length(command.c + 1, kNarrowest, width_);
  if (command.operation == kSha1) require_length(kSha1BlockBits, kNarrowest, width_);
  const unsigned needs = instruction_of(command).needs;
  if ((needs & kNeedsLength) != 0) require_length(storage.length, kNarrowest, width_);
  if ((needs & kNeedsExponent) != 0) require_exponent_length(storage, width_);
  if ((needs & kNeedsScaleInC) != 0) require_operands(command.c, 1, kOperandCount);
  if ((needs & kNeedsPoints) != 0)
    require_operands(std::max({command.to, command.a, command.b}), 2, kR7 + 1);
  if ((needs & kNeedsField) != 0) require_odd(storage.number(kModulusPlace));
  if ((needs & kNeedsOddModulus) != 0) require_integers(storage, command, needs);
}

void Goodman::execute(Run& run, const Command& command) {
  Datapath datapath(run, host_);
  Microcode microcode(datapath);
  instruction_of(command).execute({run, datapath, microcode, command});
}

}  // namespace tandem::pk::goodman
