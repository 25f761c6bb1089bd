#include "crypto/ec2m/point.h"
#include "crypto/ecdsa/keys.h"

static bool is_element(const gf2m_field* field, const uint32_t* a) {
  return number_bits(a, field->words) <= field->degree;
}

ecdsa_status ecdsa_validate_key(const ec_curve* curve, device_base ecc, const ec_point* key,
                                ecdsa_key_flaw* flaw) {
  *flaw = ECDSA_KEY_WRONG_ORDER;
  if (key->infinity) return ECDSA_REJECTED;

  *flaw = ECDSA_KEY_OUT_OF_RANGE;
  if (!is_element(curve->field, key->x) || !is_element(curve->field, key->y)) return ECDSA_REJECTED;

  *flaw = ECDSA_KEY_OFF_CURVE;
  if (!ec_is_on_curve(curve, key)) return ECDSA_REJECTED;

  *flaw = ECDSA_KEY_WRONG_ORDER;
  // The point with x = 0 has order 2, and a coprocessor cannot take it.
  if (number_is_zero(key->x, curve->field->words)) return ECDSA_REJECTED;
  ec_point product;
  const ecdsa_status status = ecdsa_multiply(curve, ecc, &product, key, curve->order);
  if (status != ECDSA_OK) return status;
  return product.infinity ? ECDSA_OK : ECDSA_REJECTED;
}
