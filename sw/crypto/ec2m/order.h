// Arithmetic modulo n, the prime order of a curve's generator, on numbers of field->words words.
//
// Operands must be below n unless a declaration says otherwise, and results are. A result may be
// the same array as any operand. order_multiply and order_invert each have a source file of their
// own, so that assembly can take their place.
#ifndef CRYPTO_EC2M_ORDER_H_
#define CRYPTO_EC2M_ORDER_H_

#include "crypto/ec2m/curve.h"

// Whether any number a is from 1 to n - 1, as a key, a nonce, r and s must be.
bool order_in_range(const ec_curve* curve, const uint32_t* a);

// Subtracts n, unless a is below it. Any a will do.
void order_reduce_once(const ec_curve* curve, uint32_t* a);
// a mod n, for a below 2^degree: a field element read as an integer, or a digest.
void order_reduce(const ec_curve* curve, uint32_t* result, const uint32_t* a);

void order_add(const ec_curve* curve, uint32_t* result, const uint32_t* a, const uint32_t* b);
void order_multiply(const ec_curve* curve, uint32_t* result, const uint32_t* a, const uint32_t* b);

// 1/a, for 0 < a < n; a = 0 never returns. The running time depends on a.
void order_invert(const ec_curve* curve, uint32_t* result, const uint32_t* a);

#endif  // CRYPTO_EC2M_ORDER_H_
