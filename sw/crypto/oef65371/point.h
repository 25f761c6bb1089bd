// The group law, on points whose coordinates are in the field's slots.
#ifndef CRYPTO_OEF65371_POINT_H_
#define CRYPTO_OEF65371_POINT_H_

#include "crypto/oef65371/field.h"

// Those of the free slots that the group law leaves to its caller start here.
#define POINT_FREE_SLOTS (OEF_FREE_SLOTS + 8)

// An affine point has only x and y. A Jacobian one stands for (x / z^2, y / 2z^3), where the 2
// saves a doubling most of its additions. In modified Jacobian coordinates it also has w = -3z^4.
typedef struct {
  oef x, y, z, w;
  oef spare;  // A product cannot replace its factor, so z and w change places with this.
  bool at_infinity;
} point;

// In all of these, q is another point than p, and not at infinity.
void affine_double(point* p);
void affine_add(point* p, const point* q);

// A doubling needs p's w, and makes the new one only if asked. An addition needs none, and makes
// it.
void jacobian_double(point* p, bool with_w);
void jacobian_add(point* p, const point* q);
void jacobian_add_affine(point* p, const point* q);
void jacobian_to_affine(point* p);

#endif  // CRYPTO_OEF65371_POINT_H_
