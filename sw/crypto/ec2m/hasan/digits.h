// A scalar of K-163 as the string of digits that a loop reads.
#ifndef CRYPTO_EC2M_HASAN_DIGITS_H_
#define CRYPTO_EC2M_HASAN_DIGITS_H_

#include "crypto/ec2m/curve.h"

#define HASAN_DEGREE 163
#define HASAN_MOST_DIGITS 352

typedef struct {
  int8_t digit[HASAN_MOST_DIGITS];  // The most significant first.
  // Where the sum is divided by tau, not multiplied, before the digit is added.
  bool backward[HASAN_MOST_DIGITS];
  unsigned length;
} hasan_digits;

// Each takes k below 2^163. These three give no leading zero.
void hasan_binary(const ec_curve* curve, hasan_digits* digits, const uint32_t* k);
void hasan_naf(const ec_curve* curve, hasan_digits* digits, const uint32_t* k);
// 0 and 1 to the radix tau: twice as many as k has bits.
void hasan_tau_unreduced(const ec_curve* curve, hasan_digits* digits, const uint32_t* k);

// Exactly 163 digits -1, 0 and 1 to the radix tau. They serve only for points of odd order.
void hasan_tau_reduced(const ec_curve* curve, hasan_digits* digits, const uint32_t* k);

// Adds to each of 163 digits. By equation 9, that changes no multiple of a point of odd order.
void hasan_bias(hasan_digits* digits, int bias);

#endif  // CRYPTO_EC2M_HASAN_DIGITS_H_
