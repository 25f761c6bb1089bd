// What a signature on B-163 needs, with no branch, address or multiplier's time that depends on an
// operand. That is a property of the compiled code, which the tests check for the ARM7TDMI.
#ifndef CRYPTO_B163_HARDENED_HARDENED_H_
#define CRYPTO_B163_HARDENED_HARDENED_H_

#include "crypto/b163.h"
#include "crypto/u192.h"

// The application defines this.
uint32_t hardened_random_word(void);

// A random number from 1 to 2^162 - 1: a factor that hides a field element, or a number mod n.
static inline void hardened_draw(u192 factor) {
  for (unsigned i = 0; i < U192_WORDS; i++) factor[i] = hardened_random_word();
  factor[U192_WORDS - 1] &= 3;
  factor[0] |= u192_is_zero(factor);
}

// As modn_multiply.
void hardened_multiply(u192 result, const u192 a, const u192 b);

// As modn_invert. It works on a random multiple of a.
void hardened_invert(u192 result, const u192 a);

// As b163_ladder, in random projective coordinates, for steps < 192.
void hardened_ladder(b163_point* result, const b163_point* base, const u192 scalar, unsigned steps);

// As b163_add, but two finite points must not have the same x.
void hardened_add(b163_point* result, const b163_point* p, const b163_point* q);

#endif  // CRYPTO_B163_HARDENED_HARDENED_H_
