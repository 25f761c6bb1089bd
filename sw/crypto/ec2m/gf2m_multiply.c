// Hankerson's Algorithm 4: the left-to-right comb with windows of four bits.
#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/frugal.h"
#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/specialize.h"

// Every field leaves the three spare bits that a multiple of b needs.
SPECIALIZED void tabulate(unsigned words, uint32_t* multiples, const uint32_t* b) FRUGAL {
  uint32_t below = 0;
  for (unsigned i = 0; i < words; i++) {
    const uint32_t word = b[i];
    uint32_t* column = multiples + i;
    column[0] = 0;
    EVERY_WORD
    for (uint8_t bit = 0; bit < 4; bit++) {
      const uint32_t shifted = bit == 0 ? word : word << bit | below >> (32 - bit);
      EVERY_WORD
      for (uint8_t u = 0; u < 1 << bit; u++)
        column[((1 << bit) + u) * words] = column[u * words] ^ shifted;
    }
    below = word;
  }
}

SPECIALIZED void comb(unsigned words, uint32_t* product, const uint32_t* a,
                      const uint32_t* b) FRUGAL {
  SCRATCH uint32_t multiples[16 * EC_WORDS], sum[2 * EC_WORDS];
  tabulate(words, multiples, b);
  EVERY_WORD
  for (unsigned i = 0; i < 2 * words; i++) sum[i] = 0;
  for (uint8_t shift = 28;; shift -= 4) {
    EVERY_WORD
    for (unsigned j = 0; j < words; j++) {
      const uint32_t* multiple = multiples + ((unsigned)(a[j] >> shift) & 15) * words;
      EVERY_WORD
      for (unsigned i = 0; i < words; i++) sum[j + i] ^= multiple[i];
    }
    if (shift == 0) break;
    EVERY_WORD
    for (unsigned i = 2 * words - 1; i > 0; i--) sum[i] = sum[i] << 4 | sum[i - 1] >> 28;
    sum[0] <<= 4;
  }
  EVERY_WORD
  for (unsigned i = 0; i < 2 * words; i++) product[i] = sum[i];
}

void gf2m_multiply(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                   const uint32_t* b) {
  EC_COUNT(multiplications);
  uint32_t product[2 * EC_WORDS];
  WITH_CONSTANT_WORDS(field, comb, product, a, b);
  gf2m_reduce(field, result, product);
}
