#include "crypto/ec2m/hankerson/field.h"
#include "crypto/ec2m/hankerson/polynomial.h"

// sum += a x^places, where the result has no term above x^degree.
static inline void add_shifted(uint32_t* restrict sum, const uint32_t* restrict a, unsigned places,
                               unsigned degree) {
  const uint32_t* const last = sum + degree / 32;
  sum += places / 32;
  places %= 32;
  uint32_t carried = 0;
  do {
    const uint32_t word = *a++;
    *sum ^= word << places | carried;
    carried = word >> 1 >> (31 - places);
  } while (sum++ != last);
}

// b a = u and c a = v in the field. Neither b v nor c u has a degree above the field's.
void gf2m_euclid(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  const unsigned words = field->words, degree = field->degree;
  uint32_t store[4][EC_WORDS];
  uint32_t *u = store[0], *v = store[1], *b = store[2], *c = store[3];
  number_copy(u, a, words);
  number_copy(v, field->low_terms, words);
  v[words - 1] |= (uint32_t)1 << (degree % 32);
  number_clear(b, words);
  number_clear(c, words);
  b[0] = !number_is_zero(a, words);

  unsigned u_degree = number_bits(u, words) - b[0], v_degree = degree;
  while (u_degree != 0) {
    if (u_degree < v_degree) {
      SWAP(uint32_t*, u, v);
      SWAP(uint32_t*, b, c);
      SWAP(unsigned, u_degree, v_degree);
    }
    add_shifted(u, v, u_degree - v_degree, u_degree);
    add_shifted(b, c, u_degree - v_degree, degree - v_degree);
    // The degree falls by two on average, so a search from the top is quickest.
    do u_degree--;
    while (((u[u_degree / 32] >> (u_degree % 32)) & 1) == 0);
  }
  number_copy(result, b, words);
}
