#include "crypto/ec2m/point.h"
#include "crypto/ecdsa/sign.h"

void ecdsa_prepare_split(const ec_curve* curve, ecdsa_split* split) {
  const unsigned m1 = split->m1;
  if (m1 == curve->order_bits) return;
  ec_generator(curve, &split->q);
  if (m1 == 0) return;
  uint32_t power[EC_WORDS];
  number_clear(power, EC_WORDS);
  power[m1 / 32] = (uint32_t)1 << m1 % 32;
  ec_ladder(curve, &split->q, &split->q, power, m1 + 1);
}
