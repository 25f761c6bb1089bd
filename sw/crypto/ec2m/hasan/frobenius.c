#include "crypto/ec2m/hasan/frobenius.h"

#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/hasan/digits.h"

static const uint32_t root_of_x[] = {0xdb6db6b0, 0xb6db6db6, 0x2492db6d,
                                     0x49249249, 0x92492492, 0x00000004};

static uint32_t even_bits(uint32_t word) {
  word &= 0x55555555;
  word = (word | word >> 1) & 0x33333333;
  word = (word | word >> 2) & 0x0f0f0f0f;
  word = (word | word >> 4) & 0x00ff00ff;
  return (word | word >> 8) & 0xffff;
}

// a = even^2 + x odd^2.
static void square_root(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  uint32_t even[EC_WORDS] = {0}, odd[EC_WORDS] = {0};
  for (unsigned i = 0; i < field->words; i++) {
    even[i / 2] |= even_bits(a[i]) << (i % 2 * 16);
    odd[i / 2] |= even_bits(a[i] >> 1) << (i % 2 * 16);
  }
  gf2m_multiply(field, odd, odd, root_of_x);
  gf2m_add(field, result, even, odd);
}

void hasan_frobenius(const ec_curve* curve, ec_point* result, const ec_point* p) {
  gf2m_square(curve->field, result->x, p->x);
  gf2m_square(curve->field, result->y, p->y);
  result->infinity = p->infinity;
}

void hasan_inverse_frobenius(const ec_curve* curve, ec_point* result, const ec_point* p) {
  square_root(curve->field, result->x, p->x);
  square_root(curve->field, result->y, p->y);
  result->infinity = p->infinity;
}

void hasan_repeat_frobenius(const ec_curve* curve, ec_point* p, unsigned times) {
  ec_point spare = *p;
  ec_point* const target[] = {&spare, p};
  for (unsigned i = 0; i < HASAN_DEGREE - 1; i++) hasan_frobenius(curve, target[i < times], p);
}
