// ecc.okada and ecc.orlando-paar, which have the same registers. Field elements and scalars are
// arrays of words, the least significant first.
#ifndef DRIVERS_ECC_H_
#define DRIVERS_ECC_H_

#include <stdbool.h>

#include "drivers/device.h"

// The operands that a multiplication reads and writes.
enum { ECC_POINT_X, ECC_POINT_Y, ECC_CURVE_B, ECC_RESULT_X, ECC_RESULT_Y, ECC_CURVE_A, ECC_SIGNS };

#define ECC_ADD ECC_OKADA_COMMAND_OPERATION_ADD
#define ECC_MULTIPLY ECC_OKADA_COMMAND_OPERATION_MULTIPLY
#define ECC_SQUARE ECC_OKADA_COMMAND_OPERATION_SQUARE
#define ECC_INVERT ECC_OKADA_COMMAND_OPERATION_INVERT
#define ECC_LADDER ECC_OKADA_COMMAND_OPERATION_LADDER
#define ECC_DOUBLE_AND_ADD ECC_OKADA_COMMAND_OPERATION_DOUBLE_AND_ADD
#define ECC_NAF ECC_OKADA_COMMAND_OPERATION_NAF
#define ECC_TAU_NAF ECC_OKADA_COMMAND_OPERATION_TAU_NAF
// A command of the coprocessor's `program`, from 16 to 255.
#define ECC_COMMAND(number) ((uint32_t)(number) << ECC_OKADA_COMMAND_OPERATION_SHIFT)

DRIVER_INLINE device_word* ecc_operand(device_base ecc, unsigned operand) {
  return device_register(ecc, ECC_OKADA_OPERANDS + 0x80 * operand);
}

DRIVER_INLINE void ecc_copy(volatile uint32_t* to, const volatile uint32_t* from, unsigned bits) {
  for (unsigned word = 0; 32 * word < bits; word++) to[word] = from[word];
}

// The field GF(2)[x] / (x^degree + low_terms).
DRIVER_INLINE void ecc_set_field(device_base ecc, unsigned degree, const uint32_t* low_terms) {
  *device_register(ecc, ECC_OKADA_DEGREE) = degree;
  ecc_copy(device_register(ecc, ECC_OKADA_POLYNOMIAL), low_terms, degree);
}

DRIVER_INLINE void ecc_write(device_base ecc, unsigned operand, const uint32_t* element,
                             unsigned degree) {
  ecc_copy(ecc_operand(ecc, operand), element, degree);
}

DRIVER_INLINE void ecc_read(device_base ecc, unsigned operand, uint32_t* element, unsigned degree) {
  ecc_copy(element, ecc_operand(ecc, operand), degree);
}

// `operation` is one of the above, such as ECC_ADD; the others number operands.
DRIVER_INLINE void ecc_start(device_base ecc, uint32_t operation, uint32_t to, uint32_t a,
                             uint32_t b) {
  *device_register(ecc, ECC_OKADA_COMMAND) = operation | to << ECC_OKADA_COMMAND_TO_SHIFT |
                                             a << ECC_OKADA_COMMAND_A_SHIFT |
                                             b << ECC_OKADA_COMMAND_B_SHIFT;
}

// The low `length` bits of `scalar` are for the commands that follow.
DRIVER_INLINE void ecc_set_scalar(device_base ecc, const uint32_t* scalar, unsigned length) {
  ecc_copy(device_register(ecc, ECC_OKADA_SCALAR), scalar, length);
  *device_register(ecc, ECC_OKADA_LENGTH) = length;
}

// Multiplies the point by the low `steps` bits of `scalar`.
DRIVER_INLINE void ecc_start_ladder(device_base ecc, const uint32_t* scalar, unsigned steps) {
  ecc_set_scalar(ecc, scalar, steps);
  ecc_start(ecc, ECC_LADDER, 0, 0, 0);
}

// The bits ECC_OKADA_STATUS_BUSY, _DONE, _ERROR and _INFINITY.
DRIVER_INLINE uint32_t ecc_status(device_base ecc) {
  return *device_register(ecc, ECC_OKADA_STATUS);
}

DRIVER_INLINE bool ecc_busy(device_base ecc) {
  return (ecc_status(ecc) & ECC_OKADA_STATUS_BUSY) != 0;
}

// Whether a write was refused since the last ecc_acknowledge.
DRIVER_INLINE bool ecc_failed(device_base ecc) {
  return (ecc_status(ecc) & ECC_OKADA_STATUS_ERROR) != 0;
}

// Whether the last multiplication gave the point at infinity.
DRIVER_INLINE bool ecc_at_infinity(device_base ecc) {
  return (ecc_status(ecc) & ECC_OKADA_STATUS_INFINITY) != 0;
}

DRIVER_INLINE void ecc_enable_interrupt(device_base ecc) {
  *device_register(ecc, ECC_OKADA_CONTROL) = ECC_OKADA_CONTROL_INTERRUPT;
}

// Clears DONE and ERROR, and so the interrupt.
DRIVER_INLINE void ecc_acknowledge(device_base ecc) {
  *device_register(ecc, ECC_OKADA_STATUS) = ECC_OKADA_STATUS_DONE | ECC_OKADA_STATUS_ERROR;
}

#endif  // DRIVERS_ECC_H_
