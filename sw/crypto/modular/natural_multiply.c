#include "crypto/modular/natural.h"

uint32_t natural_multiply_add(uint32_t* sum, const uint32_t* a, uint32_t factor, unsigned words) {
  uint32_t carry = 0;
  for (unsigned i = 0; i < words; i++) {
    const uint64_t column = (uint64_t)a[i] * factor + sum[i] + carry;
    sum[i] = (uint32_t)column;
    carry = (uint32_t)(column >> 32);
  }
  return carry;
}

void natural_multiply(uint32_t* product, const uint32_t* a, unsigned a_words, const uint32_t* b,
                      unsigned b_words) {
  natural_set(product, 0, a_words);
  for (unsigned i = 0; i < b_words; i++) {
    product[a_words + i] = natural_multiply_add(product + i, a, b[i], a_words);
  }
}
