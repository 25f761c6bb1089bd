// A running sum in the coordinates of López and Dahab: the point (X/Z, Y/Z^2), or infinity if Z =
// 0.
#ifndef CRYPTO_EC2M_HANKERSON_PROJECTIVE_H_
#define CRYPTO_EC2M_HANKERSON_PROJECTIVE_H_

#include "crypto/ec2m/curve.h"

typedef struct {
  uint32_t x[EC_WORDS], y[EC_WORDS], z[EC_WORDS];
} ec_sum;

void ec_sum_clear(const ec_curve* curve, ec_sum* sum);
// 4 multiplications, or 3 where b = 1.
void ec_sum_double(const ec_curve* curve, ec_sum* sum);
// Squares each coordinate: the map tau of a Koblitz curve.
void ec_sum_frobenius(const ec_curve* curve, ec_sum* sum);
// Adds any point, or its negative, in 9 multiplications.
void ec_sum_add(const ec_curve* curve, ec_sum* sum, const ec_point* p, bool negative);
// An inversion and 2 multiplications.
void ec_sum_to_affine(const ec_curve* curve, ec_point* result, const ec_sum* sum);

#endif  // CRYPTO_EC2M_HANKERSON_PROJECTIVE_H_
