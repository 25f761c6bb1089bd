#include "crypto/ecdsa/sign.h"

#include "crypto/ec2m/coprocessor.h"
#include "crypto/ec2m/order.h"
#include "crypto/ec2m/point.h"
#include "crypto/frugal.h"

// Steps 6 and 7: k * G, from the core's share and the one that the coprocessor is at work on.
static bool join_shares(const ec_curve* curve, const ecdsa_split* split, ec_point* point,
                        const uint32_t* k) FRUGAL {
  if (split->m1 == 0) return ec_coprocessor_finish(split->ecc, curve, point);
  ec_generator(curve, point);
  ec_ladder(curve, point, point, k, split->m1);
  if (split->m1 == curve->order_bits) return true;
  SCRATCH ec_point share;
  if (!ec_coprocessor_finish(split->ecc, curve, &share)) return false;
  ec_add(curve, point, point, &share);
  return true;
}

ecdsa_status ecdsa_sign(const ec_curve* curve, const ecdsa_split* split, ecdsa_signature* signature,
                        const uint32_t* d, const uint32_t* k, const uint32_t* e) {
  const unsigned words = curve->field->words;
  const unsigned m2 = curve->order_bits - split->m1;
  if (m2 > 0) {
    uint32_t k2[EC_WORDS];
    number_shift_right(k2, k, split->m1, words);
    ec_coprocessor_start_ladder(split->ecc, curve, &split->q, k2, m2);
  }

  // Steps 3 to 5. Writing s as e/k + (d/k) * r leaves only one product to wait for r.
  uint32_t k_inverse[EC_WORDS], d_over_k[EC_WORDS], e_over_k[EC_WORDS];
  order_invert(curve, k_inverse, k);
  order_multiply(curve, d_over_k, k_inverse, d);
  order_multiply(curve, e_over_k, k_inverse, e);

  ec_point point;  // Finite, because 0 < k < n.
  if (!join_shares(curve, split, &point, k)) return ECDSA_COPROCESSOR_REFUSED;
  order_reduce(curve, signature->r, point.x);

  // Step 8.
  order_multiply(curve, signature->s, d_over_k, signature->r);
  order_add(curve, signature->s, signature->s, e_over_k);
  if (number_is_zero(signature->r, words)) return ECDSA_REJECTED;
  return number_is_zero(signature->s, words) ? ECDSA_REJECTED : ECDSA_OK;
}
