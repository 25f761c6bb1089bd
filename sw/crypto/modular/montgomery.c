#include "crypto/modular/montgomery.h"

#include "crypto/modular/natural.h"

void montgomery_multiply(uint32_t* to, const uint32_t* a, const uint32_t* b,
                         const uint32_t* modulus, uint32_t inverse, unsigned words) {
  uint32_t product[2 * NATURAL_MAX_WORDS];
  natural_multiply(product, a, words, b, words);
  montgomery_clear(product, modulus, inverse, words);
  if (natural_add(to, product + words, product, words) ||
      natural_compare(to, modulus, words) >= 0) {
    natural_subtract(to, to, modulus, words);
  }
}
