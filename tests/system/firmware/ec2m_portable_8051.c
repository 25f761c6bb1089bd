// 2 (k mod 32 + 1) G, and the places of the negative digits of k's two recodings.
#include "crypto/ec2m/point.h"
#include "crypto/ec2m/recode.h"

char curve_name[16];
uint8_t k[EC_BYTES], x[EC_BYTES], y[EC_BYTES], naf[EC_BYTES], tau_naf[EC_BYTES];
uint8_t on_curve;

static const ec_curve* curve;
static uint32_t scalar[EC_WORDS];
static ec_point generator, sum;
static ec_digits digits;

int main(void) {
  curve = ec_find_curve(curve_name);
  number_from_bytes(scalar, EC_WORDS, k, EC_BYTES);
  ec_generator(curve, &generator);
  ec_ladder(curve, &sum, &generator, scalar, 5);
  ec_add(curve, &sum, &sum, &generator);
  ec_double(curve, &sum, &sum);
  on_curve = ec_is_on_curve(curve, &sum);
  number_to_bytes(x, EC_BYTES, sum.x, curve->field->words);
  number_to_bytes(y, EC_BYTES, sum.y, curve->field->words);

  ec_naf(curve, &digits, scalar);
  number_to_bytes(naf, EC_BYTES, digits.negative, EC_WORDS);
  ec_tau_naf(curve, &digits, scalar);
  number_to_bytes(tau_naf, EC_BYTES, digits.negative, EC_WORDS);
  return 0;
}
