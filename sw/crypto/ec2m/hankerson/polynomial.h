// Steps on polynomials of `words` words, which the field methods share.
#ifndef CRYPTO_EC2M_HANKERSON_POLYNOMIAL_H_
#define CRYPTO_EC2M_HANKERSON_POLYNOMIAL_H_

#include "crypto/ec2m/curve.h"
#include "crypto/ec2m/specialize.h"

SPECIALIZED void polynomial_clear(unsigned words, uint32_t* a) {
  EVERY_WORD
  for (unsigned i = 0; i < words; i++) a[i] = 0;
}

SPECIALIZED void polynomial_copy(unsigned words, uint32_t* result, const uint32_t* a) {
  EVERY_WORD
  for (unsigned i = 0; i < words; i++) result[i] = a[i];
}

SPECIALIZED void polynomial_add(unsigned words, uint32_t* sum, const uint32_t* a) {
  EVERY_WORD
  for (unsigned i = 0; i < words; i++) sum[i] ^= a[i];
}

// Both shift by 1 to 31 places.
SPECIALIZED void polynomial_shift_left(unsigned words, uint32_t* a, unsigned places) {
  EVERY_WORD
  for (unsigned i = words - 1; i > 0; i--) a[i] = a[i] << places | a[i - 1] >> (32 - places);
  a[0] <<= places;
}

SPECIALIZED void polynomial_shift_right(unsigned words, uint32_t* a, unsigned places) {
  EVERY_WORD
  for (unsigned i = 0; i + 1 < words; i++) a[i] = a[i] >> places | a[i + 1] << (32 - places);
  a[words - 1] >>= places;
}

// The field's polynomial. No degree is a multiple of 32, so it fits the words of an element.
SPECIALIZED void polynomial_of_field(unsigned words, uint32_t* f, const gf2m_field* field) {
  polynomial_copy(words, f, field->low_terms);
  f[words - 1] |= (uint32_t)1 << (field->degree % 32);
}

#define SWAP(type, a, b) \
  do {                   \
    type held = (a);     \
    (a) = (b);           \
    (b) = held;          \
  } while (0)

#endif  // CRYPTO_EC2M_HANKERSON_POLYNOMIAL_H_
