// The curve's order is odd, so no doubling gives the point at infinity.
#include "crypto/oef65371/point.h"

enum {
  T1 = OEF_SLOT(OEF_FREE_SLOTS),
  T2 = T1 + OEF_SLOT(1),
  T3 = T1 + OEF_SLOT(2),
  T4 = T1 + OEF_SLOT(3),
  RISE = T1 + OEF_SLOT(4),
  RUN = T1 + OEF_SLOT(5),
  SCALED_X = T1 + OEF_SLOT(6),
  SCALED_Y = T1 + OEF_SLOT(7),
};
_Static_assert(SCALED_Y < OEF_SLOT(POINT_FREE_SLOTS), "the group law has too few slots");

// The result may not be a.
static void triple(oef result, oef a) {
  oef_add(result, a, a);
  oef_add(result, result, a);
}

// p becomes the sum of the two points where the line of slope RISE / RUN meets p and `other_x`.
static void follow_line(point* p, oef other_x) {
  oef_invert(RUN, RUN);
  oef_multiply(T1, RISE, RUN);
  oef_square(T2, T1);
  oef_subtract(T2, T2, other_x);
  oef_subtract(T2, T2, p->x);
  oef_subtract(T3, p->x, T2);
  oef_multiply(T4, T1, T3);
  oef_subtract(p->y, T4, p->y);
  oef_copy(p->x, T2);
}

void affine_double(point* p) {
  if (p->at_infinity) return;
  oef_square(T1, p->x);
  oef_subtract(T1, T1, OEF_ONE);
  triple(RISE, T1);
  oef_add(RUN, p->y, p->y);
  follow_line(p, p->x);
}

void affine_add(point* p, const point* q) {
  if (p->at_infinity) {
    oef_copy(p->x, q->x);
    oef_copy(p->y, q->y);
    p->at_infinity = false;
    return;
  }
  oef_subtract(RISE, q->y, p->y);
  oef_subtract(RUN, q->x, p->x);
  if (!oef_is_zero(RUN)) {
    follow_line(p, q->x);
  } else if (oef_is_zero(RISE)) {
    affine_double(p);
  } else {
    p->at_infinity = true;
  }
}

static void scale(point* p, oef* coordinate, oef factor) {
  const oef old = *coordinate;
  *coordinate = p->spare;
  p->spare = old;
  oef_multiply(*coordinate, old, factor);
}

static void compute_w(const point* p) {
  oef_square(T1, p->z);
  oef_square(T2, T1);
  triple(T1, T2);
  oef_negate(p->w, T1);
}

// 4M + 4S, or 3M + 4S without w.
void jacobian_double(point* p, bool with_w) {
  if (p->at_infinity) return;
  const oef x = p->x, y = p->y;
  oef_square(T1, x);
  triple(RISE, T1);
  oef_add(RISE, RISE, p->w);
  scale(p, &p->z, y);
  oef_square(T1, y);
  oef_multiply(T2, x, T1);
  oef_square(T3, T1);
  if (with_w) scale(p, &p->w, T3);
  oef_square(x, RISE);
  oef_subtract(x, x, T2);
  oef_subtract(x, x, T2);
  oef_subtract(T2, T2, x);
  oef_multiply(y, RISE, T2);
  oef_add(y, y, y);
  oef_subtract(y, y, T3);
}

// Adds (x, y, z), where p's own coordinates, brought to a common denominator, are (own_x, own_y).
// That denominator is p's z times `z`, which is OEF_ONE for an affine point.
static void add_scaled(point* p, oef own_x, oef own_y, oef x, oef y, oef z) {
  oef_square(T1, p->z);
  oef_multiply(T2, T1, p->z);
  oef_multiply(RUN, x, T1);
  oef_multiply(RISE, y, T2);
  oef_subtract(RUN, RUN, own_x);
  oef_subtract(RISE, RISE, own_y);
  if (oef_is_zero(RUN)) {
    p->at_infinity = !oef_is_zero(RISE);
    compute_w(p);
    jacobian_double(p, true);
    return;
  }
  oef_add(T1, RUN, RUN);
  scale(p, &p->z, T1);
  if (z != OEF_ONE) scale(p, &p->z, z);
  oef_square(T2, T1);
  oef_multiply(T3, RUN, T2);
  oef_multiply(T4, own_x, T2);
  oef_multiply(T1, own_y, T3);
  oef_square(p->x, RISE);
  oef_subtract(p->x, p->x, T3);
  oef_subtract(p->x, p->x, T4);
  oef_subtract(p->x, p->x, T4);
  oef_subtract(T4, T4, p->x);
  oef_multiply(p->y, RISE, T4);
  oef_subtract(p->y, p->y, T1);
  oef_add(p->y, p->y, p->y);
  compute_w(p);
}

static void assign(point* p, oef x, oef y, oef z) {
  oef_copy(p->x, x);
  oef_copy(p->y, y);
  oef_copy(p->z, z);
  compute_w(p);
  p->at_infinity = false;
}

// 12M + 6S.
void jacobian_add(point* p, const point* q) {
  if (p->at_infinity) {
    assign(p, q->x, q->y, q->z);
    return;
  }
  oef_square(T1, q->z);
  oef_multiply(T2, T1, q->z);
  oef_multiply(SCALED_X, p->x, T1);
  oef_multiply(SCALED_Y, p->y, T2);
  add_scaled(p, SCALED_X, SCALED_Y, q->x, q->y, q->z);
}

// 8M + 5S.
void jacobian_add_affine(point* p, const point* q) {
  oef_add(SCALED_Y, q->y, q->y);
  if (p->at_infinity) {
    assign(p, q->x, SCALED_Y, OEF_ONE);
  } else {
    add_scaled(p, p->x, p->y, q->x, SCALED_Y, OEF_ONE);
  }
}

// With t = 1 / 2z, the affine point is (4 t^2 x, 4 t^3 y).
void jacobian_to_affine(point* p) {
  oef_add(T1, p->z, p->z);
  oef_invert(T1, T1);
  oef_add(T2, T1, T1);
  oef_square(T3, T2);
  oef_multiply(T4, T3, T1);
  scale(p, &p->x, T3);
  scale(p, &p->y, T4);
}
