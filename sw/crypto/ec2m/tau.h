// Scalars of a Koblitz curve as elements r0 + r1 t of Z[t], where t^2 = t - 2, after Solinas.
//
// t is the Frobenius map tau if a = 1, and -tau if a = 0. So one set of formulas serves both kinds
// of curve, and for a = 0 a digit at an odd place changes its sign.
#ifndef CRYPTO_EC2M_TAU_H_
#define CRYPTO_EC2M_TAU_H_

#include "crypto/ec2m/curve.h"
#include "crypto/frugal.h"

// Digits come from the low bits alone, and the long numbers catch up after this many.
#define TAU_BATCH 16

typedef struct {
  int32_t r0, r1;
} tau_small;

// The sum of limb[i] * 2^(16 i). Only the top limb is ever negative.
typedef struct {
  tau_small limb[EC_WORDS];
  unsigned limbs;
} tau_element;

// k modulo delta = (tau^m - 1) / (tau - 1). The remainder's norm is at most 4/7 of the order.
void tau_reduce(const ec_curve* curve, tau_element* remainder, const uint32_t* k) FRUGAL;

// Moves the low bits to `low`: enough for a batch of digits of any width up to 9.
void tau_take_low(tau_element* element, tau_small* low) FRUGAL;
// element = element / t^TAU_BATCH + low, for what a batch of divisions has left of `low`.
void tau_advance(tau_element* element, const tau_small* low) FRUGAL;

#endif  // CRYPTO_EC2M_TAU_H_
