// The field methods of Hankerson, López and Menezes, "Software Implementation of Elliptic Curve
// Cryptography over Binary Fields". They take what gf2m_multiply and gf2m_invert do. Only the
// windowed comb and Karatsuba's method take the same time for all operands.
#ifndef CRYPTO_EC2M_HANKERSON_FIELD_H_
#define CRYPTO_EC2M_HANKERSON_FIELD_H_

#include "crypto/ec2m/gf2m.h"

typedef void gf2m_multiplication(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                                 const uint32_t* b);
typedef void gf2m_inversion(const gf2m_field* field, uint32_t* result, const uint32_t* a);

gf2m_multiplication gf2m_shift_and_add;       // Algorithm 1
gf2m_multiplication gf2m_right_to_left_comb;  // Algorithm 2
gf2m_multiplication gf2m_left_to_right_comb;  // Algorithm 3
gf2m_multiplication gf2m_window_comb;         // Algorithm 4
gf2m_multiplication gf2m_karatsuba;

gf2m_inversion gf2m_euclid;                   // Algorithm 8
gf2m_inversion gf2m_almost_inverse;           // Algorithm 9, and then the division by x^k
gf2m_inversion gf2m_modified_almost_inverse;  // Algorithm 10

// Chooses what gf2m_multiply and gf2m_invert do, where choice.c is linked in place of their own
// files. Until then, they use gf2m_window_comb and gf2m_euclid.
void gf2m_choose(gf2m_multiplication* multiplication, gf2m_inversion* inversion);

#endif  // CRYPTO_EC2M_HANKERSON_FIELD_H_
