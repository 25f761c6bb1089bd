#include "crypto/ec2m/order.h"

bool order_in_range(const ec_curve* curve, const uint32_t* a) {
  const unsigned words = curve->field->words;
  return !number_is_zero(a, words) && number_compare(a, curve->order, words) < 0;
}

void order_reduce_once(const ec_curve* curve, uint32_t* a) {
  const unsigned words = curve->field->words;
  uint32_t less[EC_WORDS];
  const uint32_t take = number_subtract(less, a, curve->order, words) - 1;
  for (unsigned i = 0; i < words; i++) a[i] ^= (a[i] ^ less[i]) & take;
}

void order_reduce(const ec_curve* curve, uint32_t* result, const uint32_t* a) {
  number_copy(result, a, curve->field->words);
  // The curve has cofactor * n points, which is 2^degree give or take far less than n.
  for (uint8_t i = 0; i < curve->cofactor; i++) order_reduce_once(curve, result);
}

void order_add(const ec_curve* curve, uint32_t* result, const uint32_t* a, const uint32_t* b) {
  number_add(result, a, b, curve->field->words);  // Every n leaves its top word a spare bit.
  order_reduce_once(curve, result);
}
