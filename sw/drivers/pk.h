// The public-key units, pk.*, which all have the same registers. A number is an array of words,
// the least significant first.
#ifndef DRIVERS_PK_H_
#define DRIVERS_PK_H_

#include <stdbool.h>

#include "drivers/device.h"

// Operations that several units have. tandem.h has all, as PK_COMMAND_OPERATION_*.
#define PK_MULTIPLY PK_COMMAND_OPERATION_MULTIPLY
#define PK_GF_MULTIPLY PK_COMMAND_OPERATION_GF_MULTIPLY
#define PK_POWER PK_COMMAND_OPERATION_POWER
#define PK_POWER_PAIR PK_COMMAND_OPERATION_POWER_PAIR

// From one operand to the next, and from a lane's register to the second lane's. A reciprocal takes
// two.
#define PK_INNER_STRIDE 0x100u

// `operation` is one that some unit has.
DRIVER_INLINE bool pk_has(device_base pk, uint32_t operation) {
  const uint8_t number = (uint8_t)(operation >> PK_COMMAND_OPERATION_SHIFT);
  return (device_register(pk, PK_OPERATIONS)[number / 32] >> number % 32 & 1) != 0;
}

DRIVER_INLINE unsigned pk_max_length(device_base pk) {
  return (unsigned)*device_register(pk, PK_MAX_LENGTH);
}

DRIVER_INLINE void pk_set_length(device_base pk, unsigned bits) {
  *device_register(pk, PK_LENGTH) = bits;
}

DRIVER_INLINE void pk_set_exponent_length(device_base pk, unsigned bits) {
  *device_register(pk, PK_EXPONENT_LENGTH) = bits;
}

// These three follow from the length. PK_MULTIPLY divides by 2 to this power.
DRIVER_INLINE unsigned pk_shift(device_base pk) { return (unsigned)*device_register(pk, PK_SHIFT); }

// PK_GF_MULTIPLY divides by x to this power.
DRIVER_INLINE unsigned pk_gf_shift(device_base pk) {
  return (unsigned)*device_register(pk, PK_GF_SHIFT);
}

// Unless it is 0, pk_reciprocal must hold 2 to this power, divided by the modulus.
DRIVER_INLINE unsigned pk_reciprocal_shift(device_base pk) {
  return (unsigned)*device_register(pk, PK_RECIPROCAL_SHIFT);
}

// `lane` is 0, or 1 for the second of a pair.
DRIVER_INLINE device_word* pk_modulus(device_base pk, unsigned lane) {
  return device_register(pk, PK_MODULUS + PK_INNER_STRIDE * lane);
}

DRIVER_INLINE device_word* pk_exponent(device_base pk, unsigned lane) {
  return device_register(pk, PK_EXPONENT + PK_INNER_STRIDE * lane);
}

DRIVER_INLINE device_word* pk_reciprocal(device_base pk, unsigned lane) {
  return device_register(pk, PK_RECIPROCAL + 2 * PK_INNER_STRIDE * lane);
}

// Two words: -1 / modulus, modulo 2^64.
DRIVER_INLINE device_word* pk_inverse(device_base pk) { return device_register(pk, PK_INVERSE); }

DRIVER_INLINE device_word* pk_operand(device_base pk, unsigned operand) {
  return device_register(pk, PK_OPERANDS + PK_INNER_STRIDE * operand);
}

// To or from any of those.
DRIVER_INLINE void pk_copy(volatile uint32_t* to, const volatile uint32_t* from, unsigned bits) {
  for (unsigned word = 0; 32 * word < bits; word++) to[word] = from[word];
}

// `operation` is such as PK_MULTIPLY; the others fill the fields of their names.
DRIVER_INLINE void pk_start(device_base pk, uint32_t operation, uint32_t to, uint32_t a, uint32_t b,
                            uint32_t c) {
  *device_register(pk, PK_COMMAND) = operation | to << PK_COMMAND_TO_SHIFT |
                                     a << PK_COMMAND_A_SHIFT | b << PK_COMMAND_B_SHIFT |
                                     c << PK_COMMAND_C_SHIFT;
}

// The bits of PK_STATUS.
DRIVER_INLINE uint32_t pk_status(device_base pk) { return *device_register(pk, PK_STATUS); }

DRIVER_INLINE bool pk_busy(device_base pk) { return (pk_status(pk) & PK_STATUS_BUSY) != 0; }

// Whether a write was refused since the last pk_acknowledge.
DRIVER_INLINE bool pk_refused(device_base pk) { return (pk_status(pk) & PK_STATUS_ERROR) != 0; }

// Whether a result has failed the residue check since then, at every try.
DRIVER_INLINE bool pk_alarmed(device_base pk) { return (pk_status(pk) & PK_STATUS_ALARM) != 0; }

DRIVER_INLINE void pk_enable_interrupt(device_base pk) {
  *device_register(pk, PK_CONTROL) = PK_CONTROL_INTERRUPT;
}

// Clears DONE, ERROR and ALARM, and so the interrupt.
DRIVER_INLINE void pk_acknowledge(device_base pk) {
  *device_register(pk, PK_STATUS) = PK_STATUS_DONE | PK_STATUS_ERROR | PK_STATUS_ALARM;
}

#endif  // DRIVERS_PK_H_
