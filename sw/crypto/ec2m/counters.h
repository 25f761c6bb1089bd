// Counts of operations, in firmware built with -DEC_COUNTERS and counters.c. Without the flag,
// counting costs nothing.
#ifndef CRYPTO_EC2M_COUNTERS_H_
#define CRYPTO_EC2M_COUNTERS_H_

#include <stdint.h>

// A point operation with infinity as an operand is a copy, and does not count.
typedef struct {
  uint32_t multiplications;
  uint32_t squarings;
  uint32_t inversions;
  uint32_t additions;  // Of points.
  uint32_t doublings;
} ec_counts;

// The counts since the start, or since the last call.
void ec_take_counts(ec_counts* counts);

#ifdef EC_COUNTERS
extern ec_counts ec_running_counts;
#define EC_COUNT(operation) ((void)ec_running_counts.operation++)
#else
#define EC_COUNT(operation) ((void)0)
#endif

#endif  // CRYPTO_EC2M_COUNTERS_H_
