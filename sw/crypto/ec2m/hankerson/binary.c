#include "crypto/ec2m/hankerson/multiply.h"
#include "crypto/ec2m/hankerson/projective.h"

void ec_multiply_binary(const ec_curve* curve, ec_point* result, const ec_point* p,
                        const uint32_t* k) {
  ec_sum sum;
  ec_sum_clear(curve, &sum);
  for (unsigned i = curve->order_bits; i-- > 0;) {
    ec_sum_double(curve, &sum);
    if (number_bit(k, i)) ec_sum_add(curve, &sum, p, false);
  }
  ec_sum_to_affine(curve, result, &sum);
}
