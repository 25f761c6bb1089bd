// Choices without branches. A mask chooses bit by bit, and is mostly all zeros or all ones.
#ifndef CRYPTO_B163_HARDENED_MASK_H_
#define CRYPTO_B163_HARDENED_MASK_H_

#include "crypto/u192.h"
#include "crypto/unroll.h"

// All ones for 1. The compiler must not know that it has two values, or it might branch.
static inline uint32_t mask_of(uint32_t bit) {
  uint32_t mask = 0 - bit;
  __asm__("" : "+r"(mask));
  return mask;
}

static inline void copy_masked(u192 to, const u192 from, uint32_t mask) {
  UNROLLED
  for (unsigned i = 0; i < U192_WORDS; i++) to[i] ^= (to[i] ^ from[i]) & mask;
}

static inline void swap_masked(u192 a, u192 b, uint32_t mask) {
  UNROLLED
  for (unsigned i = 0; i < U192_WORDS; i++) {
    uint32_t difference = (a[i] ^ b[i]) & mask;
    a[i] ^= difference;
    b[i] ^= difference;
  }
}

#endif  // CRYPTO_B163_HARDENED_MASK_H_
