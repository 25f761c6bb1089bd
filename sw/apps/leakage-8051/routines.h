// Routines on one byte. They are in assembly, since what leaks depends on which register holds
// what. Each has a single path, and leaves its answer in `result`.
#ifndef APPS_LEAKAGE_8051_ROUTINES_H_
#define APPS_LEAKAGE_8051_ROUTINES_H_

#include <stdint.h>

// Their operands. `masked` is value ^ mask, and `blind` a second random byte.
extern __data uint8_t value, key, previous, mask, masked, blind, result;

// Zeroes A, R2, R3, the carry and the ALU's latches, where C code may have left a secret.
void clear_datapath(void);

// value, which replaces `previous` in a register and then on the bus.
void move(void);

// value ^ key.
void whiten(void);
// value ^ key ^ mask.
void whiten_masked(void);

// value - mask, from masked and mask. The first holds value or its complement on the way.
void convert(void);
void convert_blinded(void);

#endif  // APPS_LEAKAGE_8051_ROUTINES_H_
