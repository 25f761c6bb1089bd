// oef65371-10 of study-curves.json: y^2 = x^3 - 3x + b, of prime order. Its time depends on k.
#ifndef CRYPTO_OEF65371_CURVE_H_
#define CRYPTO_OEF65371_CURVE_H_

#include "crypto/oef65371/field.h"
#include "crypto/u192.h"

typedef struct {
  uint16_t x[OEF_DEGREE], y[OEF_DEGREE];
} oef_point;

typedef enum { OEF_MIXED, OEF_MODIFIED_JACOBIAN, OEF_AFFINE } oef_coordinates;

extern const oef_point oef_generator;
extern const u192 oef_order;

// result = k * base, by a signed window of 4. Returns false if that is the point at infinity.
// It uses the field's free slots.
bool oef_curve_multiply(oef_point* result, const u192 k, const oef_point* base,
                        oef_coordinates coordinates);

#endif  // CRYPTO_OEF65371_CURVE_H_
