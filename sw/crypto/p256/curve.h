// NIST's curve P-256. Numbers have P256_WORDS, and `field` is a ring of p256_prime.
#ifndef CRYPTO_P256_CURVE_H_
#define CRYPTO_P256_CURVE_H_

#include "crypto/modular/modular.h"

#define P256_BITS 256
#define P256_WORDS (P256_BITS / 32)

typedef uint32_t p256_number[P256_WORDS];

// Affine and plain.
typedef struct {
  p256_number x, y;
  bool infinity;
} p256_point;

extern const p256_number p256_prime, p256_order;
extern const p256_point p256_generator;

// From 1 to n - 1.
bool p256_is_scalar(const p256_number k);
bool p256_in_range(const p256_point* point);
// For a point in range.
bool p256_on_curve(const modular_ring* field, const p256_point* point);

#endif  // CRYPTO_P256_CURVE_H_
