// Arithmetic in the fields of curve.h.
//
// Bit i of an element is its coefficient of x^i. Bits from the degree up must be clear in every
// operand, and are clear in every result. A result may be the same array as any operand. No
// function here branches on an element, but multiplying and squaring look up tables by it.
#ifndef CRYPTO_EC2M_GF2M_H_
#define CRYPTO_EC2M_GF2M_H_

#include "crypto/ec2m/curve.h"

// Each is in the source file of its name, so that firmware can link its own instead.
void gf2m_add(const gf2m_field* field, uint32_t* result, const uint32_t* a, const uint32_t* b);
void gf2m_multiply(const gf2m_field* field, uint32_t* result, const uint32_t* a, const uint32_t* b);
void gf2m_square(const gf2m_field* field, uint32_t* result, const uint32_t* a);
// 1/a, or 0 for a = 0.
void gf2m_invert(const gf2m_field* field, uint32_t* result, const uint32_t* a);

// For multiplying and squaring. `product` has twice the words of an element, and is destroyed.
void gf2m_reduce(const gf2m_field* field, uint32_t* result, uint32_t* product);

#endif  // CRYPTO_EC2M_GF2M_H_
