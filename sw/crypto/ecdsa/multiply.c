#include "crypto/ec2m/coprocessor.h"
#include "crypto/ec2m/point.h"
#include "crypto/ecdsa/keys.h"

ecdsa_status ecdsa_multiply(const ec_curve* curve, device_base ecc, ec_point* product,
                            const ec_point* point, const uint32_t* k) {
  if (ecc == ECDSA_IN_SOFTWARE) {
    ec_ladder(curve, product, point, k, curve->order_bits);
    return ECDSA_OK;
  }
  ec_coprocessor_start_ladder(ecc, curve, point, k, curve->order_bits);
  return ec_coprocessor_finish(ecc, curve, product) ? ECDSA_OK : ECDSA_COPROCESSOR_REFUSED;
}

ecdsa_status ecdsa_multiply_generator(const ec_curve* curve, device_base ecc, ec_point* product,
                                      const uint32_t* k) {
  ec_generator(curve, product);
  return ecdsa_multiply(curve, ecc, product, product, k);
}
