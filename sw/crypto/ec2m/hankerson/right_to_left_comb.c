#include "crypto/ec2m/hankerson/field.h"
#include "crypto/ec2m/hankerson/polynomial.h"

SPECIALIZED void right_to_left_comb(unsigned words, uint32_t* restrict product, const uint32_t* a,
                                    const uint32_t* b) {
  uint32_t shifted[EC_WORDS + 1];
  polynomial_copy(words, shifted, b);
  shifted[words] = 0;
  polynomial_clear(2 * words, product);
  for (uint32_t bit = 1;; bit <<= 1) {
    EVERY_WORD
    for (unsigned j = 0; j < words; j++)
      if (a[j] & bit) polynomial_add(words + 1, product + j, shifted);
    if (bit >> 31) return;
    polynomial_shift_left(words + 1, shifted, 1);
  }
}

void gf2m_right_to_left_comb(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                             const uint32_t* b) {
  uint32_t product[2 * EC_WORDS];
  WITH_CONSTANT_WORDS(field, right_to_left_comb, product, a, b);
  gf2m_reduce(field, result, product);
}
