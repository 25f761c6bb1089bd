#include "crypto/no-precomputation/binary.h"

typedef uint32_t wide[2 * SPECIAL_WORDS];

static unsigned degree(const uint32_t* a) { return natural_bits(a, SPECIAL_WORDS) - 1; }

// sum += a * b, which is quickest if b has few terms.
static void multiply_add(wide sum, const uint32_t* a, const uint32_t* b, unsigned words) {
  for (unsigned term = 0; term < 32 * words; term++) {
    if (!NATURAL_BIT(b, term)) continue;
    uint32_t* column = sum + term / 32;
    for (unsigned i = 0; i < words; i++) {
      column[i] ^= a[i] << term % 32;
      column[i + 1] ^= a[i] >> 1 >> (31 - term % 32);
    }
  }
}

static bool lacks_terms(const uint32_t* a, unsigned from, unsigned below) {
  for (; from < below; from++) {
    if (NATURAL_BIT(a, from)) return false;
  }
  return true;
}

bool binary_in_f3(const uint32_t* modulus) {
  return lacks_terms(modulus, degree(modulus) / 2 + 1, degree(modulus));
}

bool binary_in_f4(const uint32_t* modulus) {
  return NATURAL_BIT(modulus, 0) && lacks_terms(modulus, 1, (degree(modulus) + 1) / 2);
}

void binary_multiply_f3(const uint32_t* modulus, uint32_t* to, const uint32_t* a,
                        const uint32_t* b) {
  const unsigned n = degree(modulus), words = NATURAL_WORDS_FOR(n + 1);
  wide product = {0}, estimate = {0};
  multiply_add(product, a, b, words);
  natural_shift_right(to, words, product, 2 * words, n);
  multiply_add(estimate, to, modulus, words);
  natural_shift_right(to, words, estimate, 2 * words, n);
  multiply_add(product, to, modulus, words);
  natural_copy(to, product, SPECIAL_WORDS);
}

void binary_multiply_f4(const uint32_t* modulus, uint32_t* to, const uint32_t* a,
                        const uint32_t* b) {
  const unsigned n = degree(modulus), words = NATURAL_WORDS_FOR(n + 1);
  wide product = {0}, quotient = {0};
  multiply_add(product, a, b, words);
  multiply_add(quotient, product, modulus, words);
  natural_truncate(quotient, n, words);
  multiply_add(product, quotient, modulus, words);
  natural_shift_right(to, SPECIAL_WORDS, product, 2 * words, n);
}
