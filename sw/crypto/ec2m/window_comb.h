// Hankerson's Algorithm 4: the left-to-right comb with windows of four bits.
#ifndef CRYPTO_EC2M_WINDOW_COMB_H_
#define CRYPTO_EC2M_WINDOW_COMB_H_

#include "crypto/ec2m/number.h"
#include "crypto/ec2m/specialize.h"
#include "crypto/frugal.h"

SPECIALIZED void tabulate_multiples(unsigned words, uint32_t* multiples, const uint32_t* b) FRUGAL {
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

// `product` has 2 * words words. The top three bits of b must be clear, as they are in every field.
SPECIALIZED void window_comb(unsigned words, uint32_t* product, const uint32_t* a,
                             const uint32_t* b) FRUGAL {
  SCRATCH uint32_t multiples[16 * EC_WORDS], sum[2 * EC_WORDS];
  tabulate_multiples(words, multiples, b);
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

#endif  // CRYPTO_EC2M_WINDOW_COMB_H_
