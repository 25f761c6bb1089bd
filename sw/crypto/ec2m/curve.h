// The curves y^2 + xy = x^3 + ax^2 + b over GF(2^m), in polynomial basis: NIST's ten, and
// binary167.
#ifndef CRYPTO_EC2M_CURVE_H_
#define CRYPTO_EC2M_CURVE_H_

#include "crypto/ec2m/number.h"

typedef struct {
  unsigned degree;
  unsigned words;             // Of an element, and of a scalar: (degree + 31) / 32.
  const uint32_t* low_terms;  // The polynomial without x^degree.
} gf2m_field;

// Every array has field->words words.
typedef struct {
  const char* name;
  const gf2m_field* field;
  bool koblitz;
  uint8_t a;  // 0 or 1.
  uint8_t cofactor;
  unsigned order_bits;
  const uint32_t* b;
  const uint32_t* gx;
  const uint32_t* gy;
  const uint32_t* order;
} ec_curve;

// Only the first field->words words count, and none if it is infinity.
typedef struct {
  uint32_t x[EC_WORDS];
  uint32_t y[EC_WORDS];
  bool infinity;
} ec_point;

// For messages.
#define EC_CURVE_NAMES \
  "binary167, B-163, K-163, B-233, K-233, B-283, K-283, B-409, K-409, B-571 or K-571"

// Null for an unknown name.
const ec_curve* ec_find_curve(const char* name);

void ec_generator(const ec_curve* curve, ec_point* result);

#endif  // CRYPTO_EC2M_CURVE_H_
