#include "crypto/ec2m/recode.h"

#include "crypto/ec2m/specialize.h"
#include "crypto/ec2m/tau.h"
#include "crypto/frugal.h"

// Digit i is bit i + 1 of 3k, less bit i + 1 of k.
SPECIALIZED void naf(unsigned words, ec_digits* digits, const uint32_t* k) FRUGAL {
  uint32_t carry = 0;
  EVERY_WORD
  for (unsigned i = 0; i < EC_WORDS; i++) {
    uint32_t half = 0, nonzero = 0;
    if (i < words) {
      half = k[i] >> 1;
      if (i + 1 < words) half |= k[i + 1] << 31;
      const uint32_t sum = k[i] + half + carry;
      carry = ((k[i] & half) | ((k[i] | half) & ~sum)) >> 31;
      nonzero = sum ^ half;
    }
    digits->nonzero[i] = nonzero;
    digits->negative[i] = nonzero & half;
  }
}

void ec_naf(const ec_curve* curve, ec_digits* digits, const uint32_t* k) {
  WITH_CONSTANT_WORDS(curve->field, naf, digits, k);
  digits->length = number_bits(digits->nonzero, curve->field->words);
}

// Hankerson's Algorithm 18 for one batch. Gives the places of the digits other than 0 in the low
// half, and of the negative ones in the high half.
static uint32_t tau_naf_batch(tau_small* low) FRUGAL {
  int32_t r0 = low->r0, r1 = low->r1;
  uint32_t places = 0;
  EVERY_WORD
  for (uint8_t i = 0; i < TAU_BATCH; i++) {
    // Halving rounds down, which takes a digit of 1 away.
    int32_t half = r0 >> 1;
    if (r0 & 1) {
      const int32_t negative = (half ^ r1) & 1;
      half += negative;
      places |= ((uint32_t)negative << 16 | 1) << i;
    }
    r0 = r1 + half;
    r1 = -half;
  }
  low->r0 = r0;
  low->r1 = r1;
  return places;
}

void ec_tau_naf(const ec_curve* curve, ec_digits* digits, const uint32_t* k) {
  tau_element rest;
  tau_reduce(curve, &rest, k);
  number_clear(digits->nonzero, EC_WORDS);
  number_clear(digits->negative, EC_WORDS);
  const uint16_t flipped = curve->a ? 0 : 0xaaaa;
  const unsigned most = curve->field->degree + 4;
  for (unsigned i = 0; i < most; i += TAU_BATCH) {
    tau_small low;
    tau_take_low(&rest, &low);
    const uint32_t places = tau_naf_batch(&low);
    tau_advance(&rest, &low);
    const uint16_t nonzero = (uint16_t)places;
    const uint16_t negative = (uint16_t)(places >> 16) ^ (nonzero & flipped);
    digits->nonzero[i / 32] |= (uint32_t)nonzero << (i % 32);
    digits->negative[i / 32] |= (uint32_t)negative << (i % 32);
  }
  digits->length = number_bits(digits->nonzero, curve->field->words);
}
