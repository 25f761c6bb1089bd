// Points in affine coordinates. A result may be the same point as any operand.
#ifndef CRYPTO_EC2M_POINT_H_
#define CRYPTO_EC2M_POINT_H_

#include "crypto/ec2m/curve.h"

// point_add.c. Adding and doubling cost an inversion and two multiplications.
void ec_negate(const ec_curve* curve, ec_point* result, const ec_point* p);
void ec_add(const ec_curve* curve, ec_point* result, const ec_point* p, const ec_point* q);
void ec_double(const ec_curve* curve, ec_point* result, const ec_point* p);

// point_check.c. True for infinity, and false if a coordinate is no element of the field.
bool ec_is_on_curve(const ec_curve* curve, const ec_point* p);

// point_ladder.c. The low `steps` bits of k, times any point of the curve. Every step does the same
// field operations, whatever its bit.
void ec_ladder(const ec_curve* curve, ec_point* result, const ec_point* p, const uint32_t* k,
               unsigned steps);

#endif  // CRYPTO_EC2M_POINT_H_
