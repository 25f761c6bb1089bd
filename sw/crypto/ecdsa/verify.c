#include "crypto/ec2m/order.h"
#include "crypto/ec2m/point.h"
#include "crypto/ecdsa/keys.h"

ecdsa_status ecdsa_verify(const ec_curve* curve, device_base ecc, const ec_point* key,
                          const ecdsa_signature* signature, const uint32_t* e) {
  if (!order_in_range(curve, signature->r)) return ECDSA_REJECTED;
  if (!order_in_range(curve, signature->s)) return ECDSA_REJECTED;
  uint32_t u1[EC_WORDS], u2[EC_WORDS];
  order_invert(curve, u2, signature->s);
  order_multiply(curve, u1, u2, e);
  order_multiply(curve, u2, u2, signature->r);

  ec_point sum, term;
  ecdsa_status status = ecdsa_multiply_generator(curve, ecc, &sum, u1);
  if (status == ECDSA_OK) status = ecdsa_multiply(curve, ecc, &term, key, u2);
  if (status != ECDSA_OK) return status;
  ec_add(curve, &sum, &sum, &term);
  if (sum.infinity) return ECDSA_REJECTED;

  order_reduce(curve, sum.x, sum.x);
  return number_compare(sum.x, signature->r, curve->field->words) == 0 ? ECDSA_OK : ECDSA_REJECTED;
}
