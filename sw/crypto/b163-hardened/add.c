// The formulas of b163_add.c. They run even if a point is infinity, and masks then drop the result.
#include "crypto/b163-hardened/field.h"
#include "crypto/b163-hardened/hardened.h"
#include "crypto/b163-hardened/mask.h"

void hardened_add(b163_point* result, const b163_point* p, const b163_point* q) {
  gf163 run, rise, slope, x, y;
  gf163_add(run, p->x, q->x);
  gf163_add(rise, p->y, q->y);
  gf163_invert(slope, run);
  gf163_multiply(slope, slope, rise);

  gf163_square(x, slope);
  gf163_add(x, x, slope);
  gf163_add(x, x, run);
  x[0] ^= 1;

  gf163_add(y, p->x, x);
  gf163_multiply(y, y, slope);
  gf163_add(y, y, x);
  gf163_add(y, y, p->y);

  uint32_t only_q = mask_of(p->infinity), only_p = mask_of(q->infinity);
  copy_masked(x, q->x, only_q);
  copy_masked(y, q->y, only_q);
  copy_masked(x, p->x, only_p);
  copy_masked(y, p->y, only_p);
  gf163_copy(result->x, x);
  gf163_copy(result->y, y);
  result->infinity = only_p & only_q & 1;
}
