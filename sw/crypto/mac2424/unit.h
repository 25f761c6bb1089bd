// What the unit's routines mod n share: storing and running programs, and cutting numbers to limbs.
#ifndef CRYPTO_MAC2424_UNIT_H_
#define CRYPTO_MAC2424_UNIT_H_

#include "crypto/u192.h"
#include "drivers/dsp.h"

enum { MINUS_N_INVERSE = 0x7105 };  // -1/n mod 2^16

// Each stores its routine at the end of the program so far.
void dsp_modn_store_multiply(void);
void dsp_modn_store_invert(void);

// Runs the program at `address` to its end, with the core asleep.
void dsp_modn_run(uint32_t address);

DRIVER_INLINE void emit(uint32_t instruction) { dsp_load_next(DSP_BASE, instruction); }

// Where the next instruction goes.
DRIVER_INLINE uint32_t here(void) {
  return *device_register(DSP_BASE, DSP_MAC2424_PROGRAM_ADDRESS);
}

// Digit `index` of a in base 2^bits, for bits <= 16.
DRIVER_INLINE uint32_t limb_of(const u192 a, unsigned index, unsigned bits) {
  unsigned word = index * bits / 32, shift = index * bits % 32;
  uint32_t limb = a[word] >> shift;
  if (shift + bits > 32) limb |= a[word + 1] << (32 - shift);
  return limb & ((1U << bits) - 1);
}

// Sets that digit, which must have been zero.
DRIVER_INLINE void set_limb(u192 a, unsigned index, unsigned bits, uint32_t limb) {
  unsigned word = index * bits / 32, shift = index * bits % 32;
  a[word] |= limb << shift;
  if (shift + bits > 32) a[word + 1] |= limb >> (32 - shift);
}

// Unrolled, a limb's word and shift are constants.
#define EVERY_LIMB _Pragma("GCC unroll 16")

#endif  // CRYPTO_MAC2424_UNIT_H_
