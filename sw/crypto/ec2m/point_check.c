#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/point.h"
#include "crypto/frugal.h"

static bool is_element(const gf2m_field* field, const uint32_t* a) {
  return number_bits(a, field->words) <= field->degree;
}

// (y + x) y = (x + a) x^2 + b
bool ec_is_on_curve(const ec_curve* curve, const ec_point* p) {
  if (p->infinity) return true;
  const gf2m_field* field = curve->field;
  if (!is_element(field, p->x) || !is_element(field, p->y)) return false;
  uint32_t left[EC_WORDS], right[EC_WORDS];
  number_copy(left, p->x, field->words);
  left[0] ^= curve->a;
  gf2m_square(field, right, p->x);
  gf2m_multiply(field, right, right, left);
  gf2m_add(field, right, right, curve->b);
  gf2m_add(field, left, p->x, p->y);
  gf2m_multiply(field, left, left, p->y);
  return number_compare(left, right, field->words) == 0;
}
