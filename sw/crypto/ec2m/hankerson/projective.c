#include "crypto/ec2m/hankerson/projective.h"

#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/gf2m.h"

static bool is_infinity(const gf2m_field* field, const ec_sum* sum) {
  return sum->z[0] == 0 && number_is_zero(sum->z, field->words);
}

void ec_sum_clear(const ec_curve* curve, ec_sum* sum) { number_clear(sum->z, curve->field->words); }

// Equation 3: Z' = X^2 Z^2    X' = X^4 + b Z^4    Y' = b Z^4 Z' + X' (a Z' + Y^2 + b Z^4)
void ec_sum_double(const ec_curve* curve, ec_sum* sum) {
  const gf2m_field* field = curve->field;
  if (is_infinity(field, sum)) return;
  EC_COUNT(doublings);
  uint32_t b_z4[EC_WORDS];
  gf2m_square(field, b_z4, sum->z);
  gf2m_square(field, sum->x, sum->x);
  gf2m_multiply(field, sum->z, sum->x, b_z4);
  gf2m_square(field, b_z4, b_z4);
  if (!curve->koblitz) gf2m_multiply(field, b_z4, b_z4, curve->b);
  gf2m_square(field, sum->x, sum->x);
  gf2m_add(field, sum->x, sum->x, b_z4);

  gf2m_square(field, sum->y, sum->y);
  if (curve->a) gf2m_add(field, sum->y, sum->y, sum->z);
  gf2m_add(field, sum->y, sum->y, b_z4);
  gf2m_multiply(field, sum->y, sum->y, sum->x);
  gf2m_multiply(field, b_z4, b_z4, sum->z);
  gf2m_add(field, sum->y, sum->y, b_z4);
}

void ec_sum_frobenius(const ec_curve* curve, ec_sum* sum) {
  const gf2m_field* field = curve->field;
  if (is_infinity(field, sum)) return;
  gf2m_square(field, sum->x, sum->x);
  gf2m_square(field, sum->y, sum->y);
  gf2m_square(field, sum->z, sum->z);
}

static void set_affine(const gf2m_field* field, ec_sum* sum, const uint32_t* x, const uint32_t* y) {
  number_copy(sum->x, x, field->words);
  number_copy(sum->y, y, field->words);
  number_clear(sum->z, field->words);
  sum->z[0] = 1;
}

// Equation 4, with its letters, for the point (x, y).
static void add_affine(const ec_curve* curve, ec_sum* sum, const uint32_t* x, const uint32_t* y) {
  const gf2m_field* field = curve->field;
  uint32_t z2[EC_WORDS], a[EC_WORDS], b[EC_WORDS], c[EC_WORDS];
  gf2m_square(field, z2, sum->z);
  gf2m_multiply(field, a, y, z2);
  gf2m_add(field, a, a, sum->y);
  gf2m_multiply(field, b, x, sum->z);
  gf2m_add(field, b, b, sum->x);
  // The formulas give Z = 0 if B = 0, which is right for opposite points but not for equal ones.
  if (b[0] == 0 && number_is_zero(b, field->words) && number_is_zero(a, field->words)) {
    ec_sum_double(curve, sum);
    return;
  }
  EC_COUNT(additions);

  uint32_t d[EC_WORDS], e[EC_WORDS], f[EC_WORDS], g[EC_WORDS];
  gf2m_multiply(field, c, sum->z, b);
  gf2m_square(field, sum->z, c);
  gf2m_multiply(field, e, a, c);
  if (curve->a) gf2m_add(field, c, c, z2);
  gf2m_square(field, d, b);
  gf2m_multiply(field, d, d, c);
  gf2m_square(field, sum->x, a);
  gf2m_add(field, sum->x, sum->x, d);
  gf2m_add(field, sum->x, sum->x, e);

  gf2m_multiply(field, f, x, sum->z);
  gf2m_add(field, f, f, sum->x);
  gf2m_multiply(field, g, y, sum->z);
  gf2m_add(field, g, g, sum->x);
  gf2m_multiply(field, f, e, f);
  gf2m_multiply(field, g, sum->z, g);
  gf2m_add(field, sum->y, f, g);
}

void ec_sum_add(const ec_curve* curve, ec_sum* sum, const ec_point* p, bool negative) {
  if (p->infinity) return;
  const gf2m_field* field = curve->field;
  uint32_t negated[EC_WORDS];
  if (negative) gf2m_add(field, negated, p->x, p->y);
  const uint32_t* y = negative ? negated : p->y;
  if (is_infinity(field, sum))
    set_affine(field, sum, p->x, y);
  else
    add_affine(curve, sum, p->x, y);
}

void ec_sum_to_affine(const ec_curve* curve, ec_point* result, const ec_sum* sum) {
  const gf2m_field* field = curve->field;
  result->infinity = is_infinity(field, sum);
  if (result->infinity) return;
  uint32_t inverse[EC_WORDS];
  gf2m_invert(field, inverse, sum->z);
  gf2m_multiply(field, result->x, sum->x, inverse);
  gf2m_square(field, inverse, inverse);
  gf2m_multiply(field, result->y, sum->y, inverse);
}
