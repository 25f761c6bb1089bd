#pragma once

#include <cstdint>

#include "models/crypto/pk/host.hpp"
#include "models/crypto/pk/run.hpp"

namespace tandem::pk::goodman {

/// Its operands: R0 to R7, then the computation unit's own registers, then the interface's.
enum Operand : std::uint8_t {
  kR0,
  kR1,
  kR2,
  kR3,
  kR4,
  kR5,
  kR6,
  kR7,
  kRegA,
  kRegB,
  kPc,
  kPs,
  kPort
};
constexpr unsigned kOperandCount = kPort + 1;

/// The instructions that the hardware does itself, which are the first of its three tiers.
class Datapath {
 public:
  Datapath(Run& run, HostMontgomery& host) : run_(run), host_(host) {}

  Run& run() { return run_; }
  /// Pc and Ps have room for a sum of up to twice the modulus.
  Number read(Place from) { return run_.storage().number(from, bits_of(from)); }
  Number modulus() { return run_.read(kModulusPlace); }

  // Each of these takes a cycle.
  void set(Place to, const Number& value);
  void move(Place to, Place from) { set(to, read(from)); }
  void clear(unsigned mask);
  /// Sets the flags, and gives the sign of a - b.
  int compare(const Number& a, const Number& b);

  /// The sum or difference, perhaps halved, is the caller's to form. This takes the adder's time.
  Number added(Number sum);
  Number modular_sum(const Number& sum);
  Number modular_difference(const Number& a, const Number& b);
  /// Through the 32-bit interface.
  void transfer(Place to, Place from);

  /// (Pc, Ps) takes A * B, or A, or else itself, divided by 2^n.
  enum class By : std::uint8_t { kB, kOne, kNothing };
  void montgomery(By multiplier);
  /// The same, and then the sum of Pc and Ps modulo N, which leaves them clear.
  Number montgomery_resolved(By multiplier);
  /// Pc = A * B.
  void gf_multiply();
  /// A = B / Pc.
  void gf_divide();

 private:
  unsigned bits_of(Place place) const {
    return run_.length() + (place == kPc || place == kPs ? 1 : 0);
  }
  Number polynomial() { return modulus() | two_to(run_.length()); }

  Run& run_;
  HostMontgomery& host_;
};

}  // namespace tandem::pk::goodman
