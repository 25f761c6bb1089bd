// The Montgomery ladder of López and Dahab, for the two ways to start it.
#ifndef CRYPTO_EC2M_LADDER_H_
#define CRYPTO_EC2M_LADDER_H_

#include "crypto/ec2m/curve.h"

// A point known by its x-coordinate X/Z alone. Z = 0 is infinity.
typedef struct {
  uint32_t x[EC_WORDS], z[EC_WORDS];
} ec_rung;

// Given rungs[0] = l p and rungs[1] = (l + 1) p for a finite p, the result is l p with the low
// `steps` bits of k appended to l.
void ec_climb(const ec_curve* curve, ec_point* result, const ec_point* p, ec_rung* rungs,
              const uint32_t* k, unsigned steps);

#endif  // CRYPTO_EC2M_LADDER_H_
