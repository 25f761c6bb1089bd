// Eight ways to compute k p, from Table 7 of Hankerson, López and Menezes.
//
// k is below 2^order_bits, and may be 0. p is any point of the curve unless a method says
// otherwise, and the result may be p itself. The time of each depends on k: ec_ladder is the one
// for secrets.
#ifndef CRYPTO_EC2M_HANKERSON_MULTIPLY_H_
#define CRYPTO_EC2M_HANKERSON_MULTIPLY_H_

#include "crypto/ec2m/curve.h"

typedef void ec_multiplication(const ec_curve* curve, ec_point* result, const ec_point* p,
                               const uint32_t* k);

ec_multiplication ec_multiply_binary;      // Algorithm 11
ec_multiplication ec_multiply_naf;         // Algorithm 13
ec_multiplication ec_multiply_window_naf;  // Algorithm 14, with w = 4
ec_multiplication ec_multiply_montgomery;  // Algorithm 15

// Algorithm 17, with w = 4. One table serves every multiplication of the same p.
typedef struct {
  ec_point sums[15];
} ec_comb_table;

void ec_prepare_comb(const ec_curve* curve, ec_comb_table* table, const ec_point* p);
void ec_multiply_fixed_comb(const ec_curve* curve, ec_point* result, const ec_comb_table* table,
                            const uint32_t* k);

// The rest are only for a Koblitz curve, and for infinity or a point of the generator's order.
ec_multiplication ec_multiply_tnaf;         // Algorithm 20
ec_multiplication ec_multiply_window_tnaf;  // Algorithm 22, with w = 5

// Algorithm 23, with w = 6.
typedef struct {
  ec_point multiples[16];
} ec_tnaf_table;

void ec_prepare_tnaf(const ec_curve* curve, ec_tnaf_table* table, const ec_point* p);
void ec_multiply_fixed_tnaf(const ec_curve* curve, ec_point* result, const ec_tnaf_table* table,
                            const uint32_t* k);

#endif  // CRYPTO_EC2M_HANKERSON_MULTIPLY_H_
