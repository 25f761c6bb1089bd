#include "crypto/modular/montgomery.h"
#include "crypto/modular/natural.h"

void montgomery_clear(uint32_t* product, const uint32_t* modulus, uint32_t inverse,
                      unsigned words) {
  for (uint32_t* row = product; row < product + words; row++) {
    *row = natural_multiply_add(row, modulus, *row * inverse, words);
  }
}
