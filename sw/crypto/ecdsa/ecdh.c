#include "crypto/ecdsa/keys.h"

ecdsa_status ecdh_shared_secret(const ec_curve* curve, device_base ecc, uint32_t* secret,
                                const uint32_t* d, const ec_point* peer, ecdsa_key_flaw* flaw) {
  ecdsa_status status = ecdsa_validate_key(curve, ecc, peer, flaw);
  if (status != ECDSA_OK) return status;
  ec_point shared;  // Finite, since the peer's key has order n.
  status = ecdsa_multiply(curve, ecc, &shared, peer, d);
  if (status == ECDSA_OK) number_copy(secret, shared.x, curve->field->words);
  return status;
}
