#include "crypto/ec2m/hankerson/field.h"
#include "crypto/ec2m/hankerson/polynomial.h"

SPECIALIZED void left_to_right_comb(unsigned words, uint32_t* restrict product, const uint32_t* a,
                                    const uint32_t* b) {
  polynomial_clear(2 * words, product);
  for (uint32_t bit = (uint32_t)1 << 31;; bit >>= 1) {
    EVERY_WORD
    for (unsigned j = 0; j < words; j++)
      if (a[j] & bit) polynomial_add(words, product + j, b);
    if (bit == 1) return;
    polynomial_shift_left(2 * words, product, 1);
  }
}

void gf2m_left_to_right_comb(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                             const uint32_t* b) {
  uint32_t product[2 * EC_WORDS];
  WITH_CONSTANT_WORDS(field, left_to_right_comb, product, a, b);
  gf2m_reduce(field, result, product);
}
