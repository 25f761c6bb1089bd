// k * P by doubling and adding. The work can stop at each product, so that an interrupt handler
// can feed a unit while the core does something else.
#ifndef CRYPTO_P256_MULTIPLY_H_
#define CRYPTO_P256_MULTIPLY_H_

#include "crypto/p256/curve.h"

#define P256_SLOTS 9

typedef struct {
  const modular_ring* field;
  const uint32_t* scalar;
  unsigned bits_left;
  const struct p256_step* next;
  uint32_t* awaited;  // Where the product in progress belongs.
  p256_number slots[P256_SLOTS];
} p256_job;

// For a finite point on the curve, and a scalar below n that lasts as long as the job.
void p256_start(p256_job* job, const modular_ring* field, const p256_number scalar,
                const p256_point* point);
// Waits for the last product and starts the next. False if there is none.
bool p256_advance(p256_job* job);
// Does all that is left.
void p256_complete(p256_job* job);

// These two are for a complete job. The first adds any point on the curve to its result.
void p256_add(p256_job* job, const p256_point* point);
void p256_result(const p256_job* job, p256_point* result);

// All in one.
void p256_multiply(const modular_ring* field, p256_point* result, const p256_number scalar,
                   const p256_point* point);

#endif  // CRYPTO_P256_MULTIPLY_H_
