// The map tau of K-163, which squares both coordinates. A result may be the same point as p.
#ifndef CRYPTO_EC2M_HASAN_FROBENIUS_H_
#define CRYPTO_EC2M_HASAN_FROBENIUS_H_

#include "crypto/ec2m/curve.h"

void hasan_frobenius(const ec_curve* curve, ec_point* result, const ec_point* p);
// In a polynomial basis this costs two multiplications.
void hasan_inverse_frobenius(const ec_curve* curve, ec_point* result, const ec_point* p);
// Applies tau `times` times, below 163, in the same cycles for each number.
void hasan_repeat_frobenius(const ec_curve* curve, ec_point* p, unsigned times);

#endif  // CRYPTO_EC2M_HASAN_FROBENIUS_H_
