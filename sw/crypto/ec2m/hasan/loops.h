// The loops of Hasan, "Power Analysis Attacks and Algorithmic Approaches to their Countermeasures
// for Koblitz Curve Cryptosystems", on K-163 in affine coordinates. Each turn is a span `step`.
#ifndef CRYPTO_EC2M_HASAN_LOOPS_H_
#define CRYPTO_EC2M_HASAN_LOOPS_H_

#include "crypto/ec2m/hasan/randomise.h"

// Multiplies by the digits' radix: ec_double or hasan_frobenius.
typedef void hasan_radix(const ec_curve* curve, ec_point* result, const ec_point* p);

// For digits -1, 0 and 1. Algorithm 1 adds only where the digit is not 0.
void hasan_add_if_needed(const ec_curve* curve, ec_point* result, const ec_point* p,
                         const hasan_digits* digits, hasan_radix* radix);
// Algorithms 2 and 2a add in each step, and drop the sum where the digit is 0.
void hasan_add_always(const ec_curve* curve, ec_point* result, const ec_point* p,
                      const hasan_digits* digits, hasan_radix* radix);

// Entry HASAN_LARGEST_MASKED + i is i P.
typedef struct {
  ec_point entry[2 * HASAN_LARGEST_MASKED + 1];
} hasan_table;

// From -largest P to largest P.
void hasan_tabulate(const ec_curve* curve, hasan_table* table, const ec_point* p, unsigned largest);

// Algorithm 2b, for digits other than 0 to the radix tau. With more than 163 it is Algorithm 4.
// Each step has the spans `frobenius` and `look_up`.
void hasan_add_from_table(const ec_curve* curve, ec_point* result, const hasan_table* table,
                          const hasan_digits* digits);

#endif  // CRYPTO_EC2M_HASAN_LOOPS_H_
