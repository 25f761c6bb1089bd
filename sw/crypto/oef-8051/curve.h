// The curve oef239-17, y^2 = x^3 - 3x + b, in affine coordinates. All work is done on one point,
// curve_sum: there is no room in internal RAM for a second.
#pragma once

#include "crypto/oef-8051/gf239.h"

#define CURVE_ORDER_BITS 135
#define CURVE_SCALAR_BYTES 17  // Big-endian.
#define CURVE_STORED_POINTS 18
#define CURVE_INFINITY 0xFF  // In x[0], where no coefficient can be so large.

typedef struct {
  gf239 x, y;
} curve_point;

extern const __code uint8_t curve_order[CURVE_SCALAR_BYTES];
// Point i is G times 2^floor(135 i / 18), so the first is G.
extern const __code curve_point curve_stored_points[CURVE_STORED_POINTS];

extern __idata curve_point curve_sum;

void curve_load(const curve_point* point);
void curve_store(__xdata curve_point* point);

// These take any points: equal, opposite or at infinity.
void curve_add(const curve_point* point);
void curve_double(void);

// curve_sum = k G, for k from 1 to the order less 1.
void curve_double_and_add(const __xdata uint8_t* k);
void curve_de_rooij(const __xdata uint8_t* k, uint8_t points);  // 9 or 18

// Bit 0 is the lowest. SDCC would call its library to divide by 8.
#define CURVE_SCALAR_BIT(k, bit) ((k)[CURVE_SCALAR_BYTES - 1 - ((bit) >> 3)] >> ((bit) & 7) & 1)
