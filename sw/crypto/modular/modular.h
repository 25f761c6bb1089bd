// Arithmetic modulo an odd number, in software or on any of the units pk.*. Every operand is below
// the modulus and has its words, and a result may be one of the operands.
//
// A ring keeps x as the residue x * 2^shift, with the shift that its products divide by.
#ifndef CRYPTO_MODULAR_MODULAR_H_
#define CRYPTO_MODULAR_MODULAR_H_

#include "crypto/modular/natural.h"
#include "drivers/device.h"

// In place of a unit's base.
#define MODULAR_IN_SOFTWARE ((device_base)0)

// A Barrett unit wants up to three of its digits more than the modulus has.
#define MODULAR_RECIPROCAL_WORDS (NATURAL_MAX_WORDS + 6)

typedef struct {
  device_base unit;
  unsigned bits, words, shift;
  unsigned reciprocal_bits;  // 0 if the unit wants none.
  uint32_t inverse[2];       // -1 / modulus, modulo 2^64.
  uint32_t modulus[NATURAL_MAX_WORDS];
  uint32_t entry[NATURAL_MAX_WORDS];  // 2^(2 * shift) mod modulus.
  uint32_t reciprocal[MODULAR_RECIPROCAL_WORDS];
} modular_ring;

// base^exponent, for a plain base and result.
typedef struct {
  const modular_ring* ring;
  uint32_t* result;
  const uint32_t* base;
  const uint32_t* exponent;
  unsigned exponent_bits;
} modular_exponentiation;

// The program defines this. It is called when a unit's result cannot be trusted.
_Noreturn void modular_abort(const char* reason);
#define MODULAR_ALARM "the unit's residue check failed, so there is no result"

// `modulus` is odd and at least 3. If the unit cannot take it, this gives false and the ring works
// in software.
bool modular_prepare(modular_ring* ring, device_base unit, const uint32_t* modulus, unsigned words);

// From a plain number to its residue, and back.
void modular_enter(const modular_ring* ring, uint32_t* to, const uint32_t* plain);
void modular_leave(const modular_ring* ring, uint32_t* plain, const uint32_t* residue);

void modular_add(const modular_ring* ring, uint32_t* to, const uint32_t* a, const uint32_t* b);
void modular_subtract(const modular_ring* ring, uint32_t* to, const uint32_t* a, const uint32_t* b);

// Of two residues, a residue. Of a residue and a plain number, a plain number.
void modular_multiply(const modular_ring* ring, uint32_t* to, const uint32_t* a, const uint32_t* b);
// The same in two steps, with the same `to`. Between them the core is free, but the unit is not.
void modular_start_product(const modular_ring* ring, uint32_t* to, const uint32_t* a,
                           const uint32_t* b);
void modular_finish_product(const modular_ring* ring, uint32_t* to);

// One command if the unit has it, or else products.
void modular_power(const modular_exponentiation* power);
// Both at once if the unit can, or else one after the other.
void modular_power_pair(const modular_exponentiation* first, const modular_exponentiation* second);

#endif  // CRYPTO_MODULAR_MODULAR_H_
