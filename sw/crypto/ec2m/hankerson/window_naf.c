#include <stdlib.h>

#include "crypto/ec2m/hankerson/multiply.h"
#include "crypto/ec2m/hankerson/projective.h"
#include "crypto/ec2m/point.h"

#define WIDTH 4
#define ODD_DIGITS (1 << (WIDTH - 2))

// Writes the digits up to number `bits`. A carry stands for the paper's subtraction from k.
static void recode(int8_t* digits, const uint32_t* k, unsigned bits) {
  int carry = 0;
  for (unsigned i = 0; i <= bits;) {
    int window = carry + number_bit(k, i);
    if (window != 1) {
      digits[i++] = 0;
      continue;
    }
    for (unsigned j = 1; j < WIDTH; j++) {
      window += number_bit(k, i + j) << j;
      digits[i + j] = 0;
    }
    carry = window >> (WIDTH - 1);
    digits[i] = (int8_t)(window - (carry << WIDTH));
    i += WIDTH;
  }
}

void ec_multiply_window_naf(const ec_curve* curve, ec_point* result, const ec_point* p,
                            const uint32_t* k) {
  int8_t digits[32 * EC_WORDS];
  recode(digits, k, curve->order_bits);

  ec_point twice, odd[ODD_DIGITS];
  ec_double(curve, &twice, p);
  odd[0] = *p;
  for (unsigned i = 1; i < ODD_DIGITS; i++) ec_add(curve, &odd[i], &odd[i - 1], &twice);

  ec_sum sum;
  ec_sum_clear(curve, &sum);
  for (unsigned i = curve->order_bits + 1; i-- > 0;) {
    ec_sum_double(curve, &sum);
    if (digits[i] != 0) ec_sum_add(curve, &sum, &odd[abs(digits[i]) / 2], digits[i] < 0);
  }
  ec_sum_to_affine(curve, result, &sum);
}
