// Montgomery's product in software, for an odd modulus.
#ifndef CRYPTO_MODULAR_MONTGOMERY_H_
#define CRYPTO_MODULAR_MONTGOMERY_H_

#include <stdint.h>

// -1 / odd, modulo 2^32.
static inline uint32_t montgomery_inverse(uint32_t odd) {
  uint32_t inverse = odd;  // Right in 3 bits, and each of Newton's steps doubles them.
  for (unsigned step = 0; step < 4; step++) inverse *= 2 - odd * inverse;
  return 0 - inverse;
}

// Adds the multiple of `modulus` that clears the low half of `product`. Each row's carry waits in
// the word that it has cleared, so the quotient by 2^(32 * words) is the sum of the two halves.
void montgomery_clear(uint32_t* product, const uint32_t* modulus, uint32_t inverse, unsigned words);

// a * b / 2^(32 * words) mod `modulus`, for a and b below it. `inverse` is that of modulus[0]. The
// last subtraction is made only if it is needed.
void montgomery_multiply(uint32_t* to, const uint32_t* a, const uint32_t* b,
                         const uint32_t* modulus, uint32_t inverse, unsigned words);

#endif  // CRYPTO_MODULAR_MONTGOMERY_H_
