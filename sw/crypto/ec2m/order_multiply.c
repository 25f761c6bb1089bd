// A full product, then long division by words. The cofactor is a power of two, so by Hasse's bound
// n agrees with some 2^t in its upper half. A shift by t thus finds each word of the quotient to
// within one, and no curve needs a stored constant.
#include "crypto/ec2m/order.h"

// a -= factor * b, modulo 2^(32 * words).
static void subtract_multiple(uint32_t* a, uint32_t factor, const uint32_t* b, unsigned words) {
  uint32_t borrow = 0;
  for (unsigned i = 0; i < words; i++) {
    const uint64_t term = (uint64_t)factor * b[i] + borrow;
    borrow = (uint32_t)(term >> 32) + (a[i] < (uint32_t)term);
    a[i] -= (uint32_t)term;
  }
}

void order_multiply(const ec_curve* curve, uint32_t* result, const uint32_t* a, const uint32_t* b) {
  const unsigned words = curve->field->words;
  const bool above = !number_bit(curve->order, curve->order_bits - 2);  // Whether n > 2^t.
  const unsigned shift = (curve->order_bits - above) % 32;
  uint32_t product[2 * EC_WORDS];
  number_multiply(product, a, words, b, words);

  for (unsigned i = words; i-- > 0;) {
    uint32_t* rest = product + i;  // Its words + 1 words are below 2^32 * n.
    uint64_t quotient = ((uint64_t)rest[words] << 32 | rest[words - 1]) >> shift;
    quotient -= above & (quotient != 0);  // Now it is right or one short, and fits a word.
    subtract_multiple(rest, (uint32_t)quotient, curve->order, words);
    order_reduce_once(curve, rest);
  }
  number_copy(result, product, words);
}
