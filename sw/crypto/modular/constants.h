// What a public-key unit wants to know of its modulus.
#ifndef CRYPTO_MODULAR_CONSTANTS_H_
#define CRYPTO_MODULAR_CONSTANTS_H_

#include <stdint.h>

// Two words: -1 / modulus, modulo 2^64.
void constants_inverse(uint32_t* to, const uint32_t* modulus, unsigned words);

// 2^shift / modulus, for a LENGTH of `bits`. Gives how many bits the unit reads of it, which is
// none if `shift` is 0.
unsigned constants_reciprocal(uint32_t* to, unsigned shift, const uint32_t* modulus, unsigned bits);

#endif  // CRYPTO_MODULAR_CONSTANTS_H_
