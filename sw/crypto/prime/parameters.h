// The constants of Joye, Paillier and Vaudenay for primes of 512 bits. Their eta is the product of
// the 73 odd primes from 3 to 373; the paper prints it with a digit too many.
#ifndef CRYPTO_PRIME_PARAMETERS_H_
#define CRYPTO_PRIME_PARAMETERS_H_

#include "crypto/modular/natural.h"

#define PRIME_BITS 512
#define PRIME_WORDS (PRIME_BITS / 32)
#define PRIME_PI_BITS 511
#define PRIME_LAMBDA_BITS 161

// 1729 eta.
extern const uint32_t prime_pi[PRIME_WORDS];
// A multiple of the order of every unit modulo pi.
extern const uint32_t prime_lambda[NATURAL_WORDS_FOR(PRIME_LAMBDA_BITS)];
// 4181 eta and 4180 eta, which make an even and an odd unit into an odd candidate.
extern const uint32_t prime_offsets[2][PRIME_WORDS];

#endif  // CRYPTO_PRIME_PARAMETERS_H_
