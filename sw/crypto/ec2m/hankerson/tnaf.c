#include "crypto/ec2m/hankerson/multiply.h"
#include "crypto/ec2m/hankerson/projective.h"
#include "crypto/ec2m/recode.h"

void ec_multiply_tnaf(const ec_curve* curve, ec_point* result, const ec_point* p,
                      const uint32_t* k) {
  ec_digits digits;
  ec_tau_naf(curve, &digits, k);
  ec_sum sum;
  ec_sum_clear(curve, &sum);
  for (unsigned i = digits.length; i-- > 0;) {
    ec_sum_frobenius(curve, &sum);
    if (number_bit(digits.nonzero, i)) ec_sum_add(curve, &sum, p, number_bit(digits.negative, i));
  }
  ec_sum_to_affine(curve, result, &sum);
}
