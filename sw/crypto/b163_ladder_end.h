// The end of a ladder, which is quicker for infinity and for -base.
#ifndef CRYPTO_B163_LADDER_END_H_
#define CRYPTO_B163_LADDER_END_H_

#include "crypto/b163_ladder_step.h"

// The affine form (x2, y2) of `low` = (X1, Z1), given `high` = (X0, Z0) = low + base, where base is
// (x, y). One inversion serves both divisions:
//
//   x2 = X1 * (x * Z0) / (x * Z0 * Z1)
//   y2 = (x + x2) * ((X1 + x * Z1) * (X0 + x * Z0) + (x^2 + y) * Z0 * Z1) / (x * Z0 * Z1) + y
static void recover_affine(b163_point* result, const ladder_point* low, const ladder_point* high,
                           const b163_point* base) {
  if (gf163_is_zero(low->z)) {
    *result = b163_infinity;
    return;
  }
  if (gf163_is_zero(high->z)) {  // low = -base = (x, x + y)
    *result = *base;
    gf163_add(result->y, result->x, result->y);
    return;
  }

  gf163 x_z0, inverse, x2, y2, term;
  gf163_multiply(x_z0, base->x, high->z);
  gf163_multiply(inverse, x_z0, low->z);
  gf163_invert(inverse, inverse);
  gf163_multiply(x2, low->x, x_z0);
  gf163_multiply(x2, x2, inverse);

  gf163_multiply(y2, base->x, low->z);
  gf163_add(y2, y2, low->x);
  gf163_add(term, high->x, x_z0);
  gf163_multiply(y2, y2, term);

  gf163_square(term, base->x);
  gf163_add(term, term, base->y);
  gf163_multiply(term, term, high->z);
  gf163_multiply(term, term, low->z);
  gf163_add(y2, y2, term);

  gf163_add(term, base->x, x2);
  gf163_multiply(y2, y2, term);
  gf163_multiply(y2, y2, inverse);
  gf163_add(result->y, y2, base->y);
  gf163_copy(result->x, x2);
  result->infinity = false;
}

#endif  // CRYPTO_B163_LADDER_END_H_
