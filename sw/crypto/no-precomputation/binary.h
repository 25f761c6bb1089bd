// The two sets of special.h's source for GF(2^n), in which the constant is the modulus itself.
// Polynomials have SPECIAL_WORDS, and the modulus has a degree n of at least 1.
#ifndef CRYPTO_NO_PRECOMPUTATION_BINARY_H_
#define CRYPTO_NO_PRECOMPUTATION_BINARY_H_

#include "crypto/no-precomputation/special.h"

// Whether every term but x^n lies at or below x^floor(n / 2).
bool binary_in_f3(const uint32_t* modulus);
// Whether it has the term 1, and every other lies at or above x^ceil(n / 2).
bool binary_in_f4(const uint32_t* modulus);

// a * b, by Algorithm 12.
void binary_multiply_f3(const uint32_t* modulus, uint32_t* to, const uint32_t* a,
                        const uint32_t* b);
// a * b / x^n, by Algorithm 13.
void binary_multiply_f4(const uint32_t* modulus, uint32_t* to, const uint32_t* a,
                        const uint32_t* b);

#endif  // CRYPTO_NO_PRECOMPUTATION_BINARY_H_
