#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/ladder.h"
#include "crypto/ec2m/point.h"
#include "crypto/frugal.h"

// For two points that differ by one with x-coordinate base_x:
//
//   R1 = Xs Zo    R2 = Xo Zs    Zs' = (R1 + R2)^2    Xs' = base_x Zs' + R1 R2
static void add_rung(const gf2m_field* field, ec_rung* sum, const ec_rung* other,
                     const uint32_t* base_x) FRUGAL {
  EC_COUNT(additions);
  SCRATCH uint32_t r1[EC_WORDS], r2[EC_WORDS];
  gf2m_multiply(field, r1, sum->x, other->z);
  gf2m_multiply(field, r2, other->x, sum->z);
  gf2m_add(field, sum->z, r1, r2);
  gf2m_square(field, sum->z, sum->z);
  gf2m_multiply(field, r1, r1, r2);
  gf2m_multiply(field, r2, sum->z, base_x);
  gf2m_add(field, sum->x, r1, r2);
}

// Z' = X^2 Z^2    X' = X^4 + b Z^4
static void double_rung(const ec_curve* curve, ec_rung* rung) FRUGAL {
  EC_COUNT(doublings);
  const gf2m_field* field = curve->field;
  SCRATCH uint32_t r1[EC_WORDS], r2[EC_WORDS];
  gf2m_square(field, r1, rung->x);
  gf2m_square(field, r2, rung->z);
  gf2m_multiply(field, rung->z, r1, r2);
  gf2m_square(field, r1, r1);
  gf2m_square(field, r2, r2);
  if (!curve->koblitz) gf2m_multiply(field, r2, r2, curve->b);
  gf2m_add(field, rung->x, r1, r2);
}

// The affine form (x1, y1) of rungs[0] = (X1, Z1), given rungs[1] = (X2, Z2) and p = (x, y). One
// inversion serves both divisions:
//
//   x1 = X1 (x Z2) / (x Z1 Z2)
//   y1 = (x + x1) ((X1 + x Z1) (X2 + x Z2) + (x^2 + y) Z1 Z2) / (x Z1 Z2) + y
static void recover_affine(const gf2m_field* field, ec_point* result, const ec_point* p,
                           const ec_rung* rungs) FRUGAL {
  result->infinity = number_is_zero(rungs[0].z, field->words);
  if (result->infinity) return;
  if (number_is_zero(rungs[1].z, field->words)) {  // The result is -p.
    gf2m_add(field, result->y, p->x, p->y);
    number_copy(result->x, p->x, field->words);
    return;
  }

  SCRATCH uint32_t inverse[EC_WORDS], x1[EC_WORDS], y1[EC_WORDS], term[EC_WORDS];
  gf2m_multiply(field, term, p->x, rungs[1].z);
  gf2m_multiply(field, inverse, term, rungs[0].z);
  gf2m_invert(field, inverse, inverse);
  gf2m_multiply(field, x1, rungs[0].x, term);
  gf2m_multiply(field, x1, x1, inverse);

  gf2m_multiply(field, y1, p->x, rungs[0].z);
  gf2m_add(field, y1, y1, rungs[0].x);
  gf2m_add(field, term, term, rungs[1].x);
  gf2m_multiply(field, y1, y1, term);

  gf2m_square(field, term, p->x);
  gf2m_add(field, term, term, p->y);
  gf2m_multiply(field, term, term, rungs[1].z);
  gf2m_multiply(field, term, term, rungs[0].z);
  gf2m_add(field, y1, y1, term);

  gf2m_add(field, term, p->x, x1);
  gf2m_multiply(field, y1, y1, term);
  gf2m_multiply(field, y1, y1, inverse);
  gf2m_add(field, result->y, y1, p->y);
  number_copy(result->x, x1, field->words);
}

static void step(const ec_curve* curve, const ec_point* p, ec_rung* rungs, uint8_t bit) FRUGAL {
  add_rung(curve->field, &rungs[bit ^ 1], &rungs[bit], p->x);
  double_rung(curve, &rungs[bit]);
}

void ec_climb(const ec_curve* curve, ec_point* result, const ec_point* p, ec_rung* rungs,
              const uint32_t* k, unsigned steps) {
  while (steps-- > 0) step(curve, p, rungs, number_bit(k, steps));
  recover_affine(curve->field, result, p, rungs);
}

// Starting from (infinity, p) allows leading zeros, and a scalar of zero.
void ec_ladder(const ec_curve* curve, ec_point* result, const ec_point* p, const uint32_t* k,
               unsigned steps) {
  if (p->infinity) {
    result->infinity = true;
    return;
  }
  const unsigned words = curve->field->words;
  ec_rung rungs[2];
  number_clear(rungs[0].x, words);
  number_clear(rungs[0].z, words);
  number_copy(rungs[1].x, p->x, words);
  number_clear(rungs[1].z, words);
  rungs[0].x[0] = rungs[1].z[0] = 1;
  ec_climb(curve, result, p, rungs, k, steps);
}
