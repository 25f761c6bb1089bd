// Hankerson's equation 1.
#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/point.h"
#include "crypto/frugal.h"

void ec_negate(const ec_curve* curve, ec_point* result, const ec_point* p) {
  if (result != p) *result = *p;
  if (!p->infinity) gf2m_add(curve->field, result->y, p->x, p->y);
}

// The sum of p and the point on the line through it whose x differs from p's by `run`.
static void follow_line(const ec_curve* curve, ec_point* result, const ec_point* p,
                        const uint32_t* slope, const uint32_t* run) FRUGAL {
  const gf2m_field* field = curve->field;
  SCRATCH uint32_t x[EC_WORDS], y[EC_WORDS];
  gf2m_square(field, x, slope);
  gf2m_add(field, x, x, slope);
  gf2m_add(field, x, x, run);
  x[0] ^= curve->a;
  gf2m_add(field, y, x, p->x);
  gf2m_multiply(field, y, y, slope);
  gf2m_add(field, y, y, x);
  gf2m_add(field, result->y, y, p->y);
  number_copy(result->x, x, field->words);
  result->infinity = false;
}

void ec_double(const ec_curve* curve, ec_point* result, const ec_point* p) {
  const gf2m_field* field = curve->field;
  if (p->infinity || number_is_zero(p->x, field->words)) {
    result->infinity = true;
    return;
  }
  EC_COUNT(doublings);
  static const uint32_t no_run[EC_WORDS] = {0};
  uint32_t slope[EC_WORDS];
  gf2m_invert(field, slope, p->x);
  gf2m_multiply(field, slope, slope, p->y);
  gf2m_add(field, slope, slope, p->x);
  follow_line(curve, result, p, slope, no_run);
}

void ec_add(const ec_curve* curve, ec_point* result, const ec_point* p, const ec_point* q) {
  if (p->infinity || q->infinity) {
    const ec_point* other = p->infinity ? q : p;
    if (result != other) *result = *other;
    return;
  }
  const gf2m_field* field = curve->field;
  uint32_t run[EC_WORDS], rise[EC_WORDS], slope[EC_WORDS];
  gf2m_add(field, run, p->x, q->x);
  gf2m_add(field, rise, p->y, q->y);
  if (number_is_zero(run, field->words)) {
    if (number_is_zero(rise, field->words))
      ec_double(curve, result, p);
    else
      result->infinity = true;
    return;
  }
  EC_COUNT(additions);
  gf2m_invert(field, slope, run);
  gf2m_multiply(field, slope, slope, rise);
  follow_line(curve, result, p, slope, run);
}
