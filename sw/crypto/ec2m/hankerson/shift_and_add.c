#include "crypto/ec2m/hankerson/field.h"
#include "crypto/ec2m/hankerson/polynomial.h"

SPECIALIZED void shift_and_add(unsigned words, const gf2m_field* field, uint32_t* result,
                               const uint32_t* a, const uint32_t* b) {
  uint32_t f[EC_WORDS], shifted[EC_WORDS], sum[EC_WORDS];
  polynomial_of_field(words, f, field);
  polynomial_copy(words, shifted, b);
  polynomial_clear(words, sum);
  const unsigned degree = field->degree;
  for (unsigned i = 0; i < degree; i++) {
    if ((a[i / 32] >> (i % 32)) & 1) polynomial_add(words, sum, shifted);
    polynomial_shift_left(words, shifted, 1);
    if (shifted[words - 1] >> (degree % 32)) polynomial_add(words, shifted, f);
  }
  polynomial_copy(words, result, sum);
}

void gf2m_shift_and_add(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                        const uint32_t* b) {
  WITH_CONSTANT_WORDS(field, shift_and_add, field, result, a, b);
}
