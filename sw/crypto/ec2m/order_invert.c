// The binary extended gcd, as in Algorithm 4 of Aravamuthan and Rao, with both coefficients kept in
// [0, n). It branches on its operand.
#include "crypto/ec2m/order.h"

static void halve(uint32_t* a, unsigned words) {
  for (unsigned i = 0; i + 1 < words; i++) a[i] = a[i] >> 1 | a[i + 1] << 31;
  a[words - 1] >>= 1;
}

// Halves a value until it is odd, and its coefficient with it, modulo n.
static void make_odd(const ec_curve* curve, uint32_t* value, uint32_t* coefficient) {
  const unsigned words = curve->field->words;
  while ((value[0] & 1) == 0) {
    halve(value, words);
    if (coefficient[0] & 1) number_add(coefficient, coefficient, curve->order, words);
    halve(coefficient, words);
  }
}

// a -= b, modulo n.
static void subtract(const ec_curve* curve, uint32_t* a, const uint32_t* b) {
  const unsigned words = curve->field->words;
  if (number_subtract(a, a, b, words)) number_add(a, a, curve->order, words);
}

void order_invert(const ec_curve* curve, uint32_t* result, const uint32_t* a) {
  const unsigned words = curve->field->words;
  // u = u_coefficient * a and v = v_coefficient * a, modulo n.
  uint32_t u[EC_WORDS], v[EC_WORDS], u_coefficient[EC_WORDS], v_coefficient[EC_WORDS];
  number_copy(u, a, words);
  number_copy(v, curve->order, words);
  number_clear(u_coefficient, words);
  number_clear(v_coefficient, words);
  u_coefficient[0] = 1;
  for (;;) {
    make_odd(curve, u, u_coefficient);
    make_odd(curve, v, v_coefficient);
    const int sign = number_compare(u, v, words);
    if (sign == 0) break;  // Both are the gcd, 1.
    if (sign > 0) {
      number_subtract(u, u, v, words);
      subtract(curve, u_coefficient, v_coefficient);
    } else {
      number_subtract(v, v, u, words);
      subtract(curve, v_coefficient, u_coefficient);
    }
  }
  number_copy(result, v_coefficient, words);
}
