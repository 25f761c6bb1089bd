// Section 5: other digits for the same product, drawn anew for each run. They combine in the order
// given here. None takes a constant time.
#ifndef CRYPTO_EC2M_HASAN_RANDOMISE_H_
#define CRYPTO_EC2M_HASAN_RANDOMISE_H_

#include "crypto/ec2m/hasan/digits.h"

#define HASAN_LARGEST_MASKED 8
#define HASAN_MOST_INSERTIONS 40

typedef uint32_t hasan_random(void);

// KMLO, in place of hasan_bias: makes digits from 1 to HASAN_LARGEST_MASKED of the reduced ones.
void hasan_mask(hasan_digits* digits, hasan_random* random);

// RRK: moves a random number of the 163 digits from the end to the front, and p to match.
void hasan_rotate(const ec_curve* curve, hasan_digits* digits, ec_point* p, hasan_random* random);

// RIRS: puts groups of four digits that cancel at random places among the 163. They are up to
// `largest` in size, and never 0.
void hasan_insert(hasan_digits* digits, unsigned groups, unsigned largest, hasan_random* random);

#endif  // CRYPTO_EC2M_HASAN_RANDOMISE_H_
