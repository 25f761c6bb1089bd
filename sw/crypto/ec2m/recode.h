// Scalars as digits -1, 0 and 1, of which no two neighbours are both other than 0.
#ifndef CRYPTO_EC2M_RECODE_H_
#define CRYPTO_EC2M_RECODE_H_

#include "crypto/ec2m/curve.h"

// Digit i is bit i of both arrays. The top digit, number length - 1, is not 0, and the bits above
// it are clear.
typedef struct {
  uint32_t nonzero[EC_WORDS];
  uint32_t negative[EC_WORDS];
  unsigned length;
} ec_digits;

// k = the sum of digit i * 2^i, for k below 2^order_bits.
void ec_naf(const ec_curve* curve, ec_digits* digits, const uint32_t* k);

// On a Koblitz curve, k P = the sum of digit i * tau^i(P) for each P of the generator's order, and
// k below 2^order_bits. There are at most degree + 4 digits.
void ec_tau_naf(const ec_curve* curve, ec_digits* digits, const uint32_t* k);

#endif  // CRYPTO_EC2M_RECODE_H_
