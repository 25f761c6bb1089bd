// The step that all ladders on B-163 share. Each compiles its own copy, to inline it.
#ifndef CRYPTO_B163_LADDER_STEP_H_
#define CRYPTO_B163_LADDER_STEP_H_

#include "crypto/b163.h"

// A point known by its x-coordinate X/Z alone. Z = 0 is infinity.
typedef struct {
  gf163 x, z;
} ladder_point;

// Replaces `sum` by sum + doubled, and `doubled` by its double, given that the two differ by a
// point with x-coordinate base_x. Costs 6 multiplications and 5 squarings:
//
//   R1 = Xs * Zd    Zs' = (R1 + R2)^2               Zd' = Xd^2 * Zd^2
//   R2 = Xd * Zs    Xs' = base_x * Zs' + R1 * R2    Xd' = Xd^4 + b * Zd^4
static void ladder_step(ladder_point* sum, ladder_point* doubled, const gf163 base_x) {
  gf163 r1, r2;
  gf163_multiply(r1, sum->x, doubled->z);
  gf163_multiply(r2, doubled->x, sum->z);
  gf163_add(sum->z, r1, r2);
  gf163_square(sum->z, sum->z);
  gf163_multiply(r1, r1, r2);
  gf163_multiply(sum->x, sum->z, base_x);
  gf163_add(sum->x, sum->x, r1);

  gf163_square(r1, doubled->x);
  gf163_square(r2, doubled->z);
  gf163_multiply(doubled->z, r1, r2);
  gf163_square(r1, r1);
  gf163_square(r2, r2);
  gf163_multiply(r2, r2, b163_b);
  gf163_add(doubled->x, r1, r2);
}

#endif  // CRYPTO_B163_LADDER_STEP_H_
