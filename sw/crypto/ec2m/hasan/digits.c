#include "crypto/ec2m/hasan/digits.h"

#include "crypto/ec2m/recode.h"
#include "crypto/ec2m/tau.h"

static void append(hasan_digits* digits, int digit) {
  digits->backward[digits->length] = false;
  digits->digit[digits->length++] = (int8_t)digit;
}

static int signed_digit(const ec_digits* packed, unsigned place) {
  return number_bit(packed->nonzero, place) - 2 * number_bit(packed->negative, place);
}

static void unpack_bits(hasan_digits* digits, const uint32_t* bits, unsigned words) {
  digits->length = 0;
  for (unsigned i = number_bits(bits, words); i-- > 0;) append(digits, number_bit(bits, i));
}

static void unpack_signed(hasan_digits* digits, const ec_digits* packed, unsigned length) {
  digits->length = 0;
  for (unsigned i = length; i-- > 0;) append(digits, signed_digit(packed, i));
}

void hasan_binary(const ec_curve* curve, hasan_digits* digits, const uint32_t* k) {
  unpack_bits(digits, k, curve->field->words);
}

void hasan_naf(const ec_curve* curve, hasan_digits* digits, const uint32_t* k) {
  ec_digits packed;
  ec_naf(curve, &packed, k);
  unpack_signed(digits, &packed, packed.length);
}

void hasan_tau_unreduced(const ec_curve* curve, hasan_digits* digits, const uint32_t* k) {
  tau_element rest = {.limbs = 2 * curve->field->words};
  for (unsigned i = 0; i < rest.limbs; i++) rest.limb[i].r0 = (uint16_t)(k[i / 2] >> (i % 2 * 16));
  uint32_t bits[HASAN_MOST_DIGITS / 32] = {0};
  for (unsigned batch = 0; batch < HASAN_MOST_DIGITS; batch += TAU_BATCH) {
    tau_small low;
    tau_take_low(&rest, &low);
    for (unsigned i = batch; i < batch + TAU_BATCH; i++) {
      bits[i / 32] |= (uint32_t)(low.r0 & 1) << (i % 32);
      const int32_t half = low.r0 >> 1;
      low = (tau_small){low.r1 + half, -half};
    }
    tau_advance(&rest, &low);
  }
  unpack_bits(digits, bits, HASAN_MOST_DIGITS / 32);
}

void hasan_tau_reduced(const ec_curve* curve, hasan_digits* digits, const uint32_t* k) {
  ec_digits packed;
  ec_tau_naf(curve, &packed, k);
  unpack_signed(digits, &packed, HASAN_DEGREE);
  // The remainder's norm leaves room for one more digit, and tau^163 = 1 moves it to the lowest
  // place. A 2 is carried as tau - tau^2. The zeros of the NAF take the tau and end the carry.
  int8_t* digit = digits->digit + HASAN_DEGREE - 1;
  *digit = (int8_t)(*digit + signed_digit(&packed, HASAN_DEGREE));
  for (; *digit == 2 || *digit == -2; digit -= 2) {
    digit[-1] = (int8_t)(*digit / 2);
    digit[-2] = (int8_t)(digit[-2] - digit[-1]);
    *digit = 0;
  }
}

void hasan_bias(hasan_digits* digits, int bias) {
  for (unsigned i = 0; i < HASAN_DEGREE; i++) digits->digit[i] = (int8_t)(digits->digit[i] + bias);
}
