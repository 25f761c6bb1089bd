#include "crypto/oef-8051/curve.h"

// Each leaves its result in gf239_c.
#define UNARY(operation, a) (gf239_load_a(a), gf239_##operation())
#define BINARY(operation, a, b) (gf239_load_b(b), UNARY(operation, a))

__idata curve_point curve_sum;

static const __code gf239 one = {[GF239_DEGREE - 1] = 1};

// The field's unrolled loads are quicker than SDCC's reads through a generic pointer.
void curve_load(const curve_point* point) {
  gf239_load_a(point->x);
  gf239_load_b(point->y);
  for (uint8_t i = 0; i < GF239_DEGREE; i++) {
    curve_sum.x[i] = gf239_a[i];
    curve_sum.y[i] = gf239_b[i];
  }
}

void curve_store(__xdata curve_point* point) {
  __xdata uint8_t* to = point->x;
  const __idata uint8_t* from = curve_sum.x;
  for (uint8_t left = sizeof curve_sum; left != 0; left--) *to++ = *from++;
}

// A line meets the curve at the sum and at other_x, and its slope is gf239_c times gf239_spare.
static void follow_line(const uint8_t* other_x) {
  BINARY(multiply, gf239_c, gf239_spare);
  gf239_store(gf239_spare);
  UNARY(square, gf239_c);
  BINARY(subtract, gf239_c, other_x);
  BINARY(subtract, gf239_c, curve_sum.x);

  gf239_load_a(curve_sum.x);
  gf239_load_b(gf239_c);
  gf239_store(curve_sum.x);
  gf239_subtract();
  BINARY(multiply, gf239_c, gf239_spare);
  BINARY(subtract, gf239_c, curve_sum.y);
  gf239_store(curve_sum.y);
}

// The order is odd, so no point has y = 0.
void curve_double(void) {
  if (curve_sum.x[0] == CURVE_INFINITY) return;
  UNARY(twice, curve_sum.y);
  UNARY(invert, gf239_c);
  gf239_store(gf239_spare);
  UNARY(square, curve_sum.x);
  BINARY(subtract, gf239_c, one);
  UNARY(thrice, gf239_c);
  follow_line(curve_sum.x);
}

void curve_add(const curve_point* point) {
  if (point->x[0] == CURVE_INFINITY) return;
  if (curve_sum.x[0] == CURVE_INFINITY) {
    curve_load(point);
    return;
  }
  BINARY(subtract, point->x, curve_sum.x);
  if (gf239_is_zero()) {
    BINARY(add, point->y, curve_sum.y);
    if (gf239_is_zero()) curve_sum.x[0] = CURVE_INFINITY;
    curve_double();
    return;
  }
  UNARY(invert, gf239_c);
  gf239_store(gf239_spare);
  BINARY(subtract, point->y, curve_sum.y);
  follow_line(point->x);
}
