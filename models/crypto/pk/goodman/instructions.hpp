#pragma once

#include <span>

#include "models/crypto/pk/design.hpp"
#include "models/crypto/pk/goodman/microcode.hpp"

namespace tandem::pk::goodman {

/// What an instruction takes for granted.
enum Need : std::uint16_t {
  kNeedsLength = 1 << 0,
  kNeedsOddModulus = 1 << 1,
  kNeedsField = 1 << 2,
  kNeedsExponent = 1 << 3,
  /// It is below the modulus.
  kNeedsA = 1 << 4,
  kNeedsB = 1 << 5,
  /// It holds 2^(2 n) modulo N.
  kNeedsScaleInB = 1 << 6,
  kNeedsScaleInC = 1 << 7,
  /// TO, A and B are each the first of two among R0 to R7.
  kNeedsPoints = 1 << 8,
};

struct Machine {
  Run& run;
  Datapath& datapath;
  Microcode& microcode;
  const Command& command;

  Number a() const { return datapath.read(command.a); }
  Number b() const { return datapath.read(command.b); }
  Number c() const { return datapath.read(command.c); }
  void give(const Number& result) const { datapath.set(command.to, result); }
};

struct Instruction {
  NamedValue operation;
  unsigned needs;
  void (*execute)(const Machine&);
};

constexpr std::uint32_t kSetLength = 8;
constexpr std::uint32_t kSha1 = 32;

/// The paper's 24, its hash engine, and the operations that other units have too.
std::span<const Instruction> instructions();

}  // namespace tandem::pk::goodman
