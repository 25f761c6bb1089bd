// As in the paper, two levels of Karatsuba's method leave nine products of quarters, which go to
// the windowed comb.
#include "crypto/ec2m/hankerson/field.h"
#include "crypto/ec2m/hankerson/polynomial.h"
#include "crypto/ec2m/window_comb.h"

#define QUARTER_WORDS 5

// By a field's words: a quarter of its degree, rounded up. Each leaves the comb three spare bits.
static const uint8_t quarter_bits[] = {[6] = 42, [8] = 59, [9] = 71, [13] = 103, [18] = 143};

typedef uint32_t quarter[QUARTER_WORDS];
typedef uint32_t coefficient[2 * QUARTER_WORDS];

// Not inlined, since each has nine callers.
#define DEFINE_COMB(words)                                                                 \
  __attribute__((noinline)) static void comb_##words(uint32_t* product, const uint32_t* a, \
                                                     const uint32_t* b) {                  \
    window_comb(words, product, a, b);                                                     \
  }
DEFINE_COMB(2)
DEFINE_COMB(3)
DEFINE_COMB(4)
DEFINE_COMB(5)

SPECIALIZED void comb(unsigned words, uint32_t* product, const uint32_t* a, const uint32_t* b) {
  switch (words) {
    case 2: comb_2(product, a, b); break;
    case 3: comb_3(product, a, b); break;
    case 4: comb_4(product, a, b); break;
    default: comb_5(product, a, b);
  }
}

SPECIALIZED void add_quarters(unsigned words, quarter sum, const quarter a, const quarter b) {
  EVERY_WORD
  for (unsigned i = 0; i < words; i++) sum[i] = a[i] ^ b[i];
}

// (a[0] + a[1] X) (b[0] + b[1] X) = c[0] + c[1] X + c[2] X^2
SPECIALIZED void multiply_halves(unsigned words, coefficient* c, quarter* a, quarter* b) {
  quarter a_sum, b_sum;
  add_quarters(words, a_sum, a[0], a[1]);
  add_quarters(words, b_sum, b[0], b[1]);
  comb(words, c[0], a[0], b[0]);
  comb(words, c[1], a_sum, b_sum);
  comb(words, c[2], a[1], b[1]);
  polynomial_add(2 * words, c[1], c[0]);
  polynomial_add(2 * words, c[1], c[2]);
}

// The four quarters of `bits` bits, and then the two of the sum of a's halves.
SPECIALIZED void split(unsigned words, unsigned bits, quarter* parts, const uint32_t* a) {
  const unsigned part_words = bits / 32 + 1;
  EVERY_WORD
  for (unsigned part = 0; part < 4; part++) {
    EVERY_WORD
    for (unsigned i = 0; i < part_words; i++) {
      const unsigned from = part * bits / 32 + i, shift = part * bits % 32;
      parts[part][i] = from < words ? a[from] >> shift : 0;
      if (shift != 0 && from + 1 < words) parts[part][i] |= a[from + 1] << (32 - shift);
    }
    parts[part][part_words - 1] &= ((uint32_t)1 << (bits % 32)) - 1;
  }
  add_quarters(part_words, parts[4], parts[0], parts[2]);
  add_quarters(part_words, parts[5], parts[1], parts[3]);
}

SPECIALIZED void add_at(unsigned words, uint32_t* sum, const uint32_t* a, unsigned place) {
  EVERY_WORD
  for (unsigned i = 0; i < words; i++) {
    sum[place / 32 + i] ^= a[i] << (place % 32);
    if (place % 32 != 0) sum[place / 32 + i + 1] ^= a[i] >> (32 - place % 32);
  }
}

SPECIALIZED void karatsuba(unsigned words, uint32_t* restrict product, const uint32_t* a,
                           const uint32_t* b) {
  const unsigned bits = quarter_bits[words];
  const unsigned part_words = bits / 32 + 1;
  quarter a_parts[6], b_parts[6];
  split(words, bits, a_parts, a);
  split(words, bits, b_parts, b);

  coefficient low[3], high[3], middle[3];
  multiply_halves(part_words, low, a_parts, b_parts);
  multiply_halves(part_words, high, a_parts + 2, b_parts + 2);
  multiply_halves(part_words, middle, a_parts + 4, b_parts + 4);

  const unsigned used = (2 * bits + 30) / 32;
  polynomial_clear(2 * words + 1, product);
  EVERY_WORD
  for (unsigned i = 0; i < 3; i++) {
    polynomial_add(used, middle[i], low[i]);
    polynomial_add(used, middle[i], high[i]);
    add_at(used, product, low[i], i * bits);
    add_at(used, product, middle[i], (i + 2) * bits);
    add_at(used, product, high[i], (i + 4) * bits);
  }
}

void gf2m_karatsuba(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                    const uint32_t* b) {
  uint32_t product[2 * EC_WORDS + 1];  // add_at may add zeros to one word more.
  WITH_CONSTANT_WORDS(field, karatsuba, product, a, b);
  gf2m_reduce(field, result, product);
}
