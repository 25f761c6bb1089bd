// Algorithms 9 and 10, which differ in what makes up for dividing u by x.
#include "crypto/ec2m/hankerson/field.h"
#include "crypto/ec2m/hankerson/polynomial.h"

// A step divides by at most x^MOST_PLACES.
#define MOST_PLACES 31

SPECIALIZED bool is_one(unsigned words, const uint32_t* a) {
  return a[0] == 1 && number_is_zero(a + 1, words - 1);
}

// Finds k, and the result x^k / a. If `modified`, k is 0.
SPECIALIZED void almost_invert(unsigned words, const gf2m_field* field, uint32_t* result,
                               const uint32_t* a, unsigned* k, bool modified) {
  uint32_t f[EC_WORDS], store[4][EC_WORDS];
  uint32_t *u = store[0], *v = store[1], *b = store[2], *c = store[3];
  polynomial_of_field(words, f, field);
  polynomial_copy(words, u, a);
  polynomial_copy(words, v, f);
  polynomial_clear(words, b);
  polynomial_clear(words, c);
  *k = 0;
  b[0] = !number_is_zero(a, words);
  if (b[0] == 0) u[0] = 1;

  for (;;) {
    while ((u[0] & 1) == 0) {
      unsigned places = 1;
      while (places < MOST_PLACES && ((u[0] >> places) & 1) == 0) places++;
      polynomial_shift_right(words, u, places);
      if (modified) {
        while (places-- > 0) {
          if (b[0] & 1) polynomial_add(words, b, f);
          polynomial_shift_right(words, b, 1);
        }
      } else {
        polynomial_shift_left(words, c, places);
        *k += places;
      }
    }
    if (is_one(words, u)) break;
    // Where the degrees are equal, either order serves.
    if (number_compare(u, v, words) < 0) {
      SWAP(uint32_t*, u, v);
      SWAP(uint32_t*, b, c);
    }
    polynomial_add(words, u, v);
    polynomial_add(words, b, c);
  }
  polynomial_copy(words, result, b);
}

// Section 3.4. If x^s is the lowest term of f after 1, adding f times the low s bits of b clears
// them. So a polynomial with a low second term takes many steps.
SPECIALIZED void divide_by_power(unsigned words, const gf2m_field* field, uint32_t* b, unsigned k) {
  unsigned terms[4], count = 0;  // Those of f after 1.
  const unsigned low_bits = number_bits(field->low_terms, words);
  for (unsigned i = 1; i < low_bits; i++)
    if (number_bit(field->low_terms, i)) terms[count++] = i;
  terms[count++] = field->degree;

  uint32_t sum[EC_WORDS + 1];
  polynomial_copy(words, sum, b);
  sum[words] = 0;
  unsigned places = terms[0] < MOST_PLACES ? terms[0] : MOST_PLACES;
  for (; k > 0; k -= places) {
    if (k < places) places = k;
    const uint32_t low = sum[0] & (((uint32_t)1 << places) - 1);
    for (unsigned i = 0; i < count; i++) {
      sum[terms[i] / 32] ^= low << (terms[i] % 32);
      sum[terms[i] / 32 + 1] ^= low >> 1 >> (31 - terms[i] % 32);
    }
    polynomial_shift_right(words + 1, sum, places);
  }
  polynomial_copy(words, b, sum);
}

void gf2m_almost_inverse(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  unsigned k;
  WITH_CONSTANT_WORDS(field, almost_invert, field, result, a, &k, false);
  WITH_CONSTANT_WORDS(field, divide_by_power, field, result, k);
}

void gf2m_modified_almost_inverse(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  unsigned k;
  WITH_CONSTANT_WORDS(field, almost_invert, field, result, a, &k, true);
}
