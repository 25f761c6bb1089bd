// dsp.mac2424. The instructions and places, such as DSP_MAC and DSP_X0_INC, are generated.
#ifndef DRIVERS_DSP_H_
#define DRIVERS_DSP_H_

#include <stdbool.h>

#include "drivers/device.h"
#include "dsp_mac2424.h"

// A place has a tag, so that it cannot be taken for a number. DSP_NUMBER only says that it is one.
#define DSP_NUMBER(n) ((uint32_t)(n))
#define DSP_UNSIGNED(place) \
  (DSP_INNER_CODE(place) < DSP_UNSIGNED_BIT ? (place) | DSP_UNSIGNED_BIT : DSP_INNER_MISFIT)

// Names with INNER are not for firmware. These turn each kind of argument into its field.
#define DSP_INNER_MISFIT 0x80000000UL
#define DSP_INNER_CODE(place) ((uint32_t)(place) ^ DSP_PLACE_TAG)
#define DSP_INNER_ACC(acc) DSP_INNER_CODE(acc)
#define DSP_INNER_T(t) DSP_INNER_CODE(t)
#define DSP_INNER_LENGTH(length) (length)
#define DSP_INNER_CONDITION(condition) (condition)
#define DSP_INNER_S(s)                                           \
  ((uint32_t)(s) + DSP_NUMBER_BIT / 2 < DSP_NUMBER_BIT           \
       ? ((uint32_t)(s) & (DSP_NUMBER_BIT - 1)) | DSP_NUMBER_BIT \
       : (DSP_INNER_CODE(s) < 2 * DSP_UNSIGNED_BIT ? DSP_INNER_CODE(s) : DSP_INNER_MISFIT))
// Where nothing but a place can stand, its code will do too.
#define DSP_INNER_PLACE(place) ((uint32_t)(place) & ~(uint32_t)DSP_PLACE_TAG)

DRIVER_INLINE void dsp_issue(device_base dsp, uint32_t instruction) {
  *device_register(dsp, DSP_MAC2424_INSTRUCTION) = instruction;
}

// A DMA controller can stream through it.
DRIVER_INLINE device_word* dsp_place(device_base dsp, uint32_t place) {
  return device_register(dsp, DSP_MAC2424_PLACES + 4 * (unsigned)DSP_INNER_PLACE(place));
}

DRIVER_INLINE void dsp_put(device_base dsp, uint32_t place, int32_t value) {
  *dsp_place(dsp, place) = (uint32_t)value;
}

DRIVER_INLINE int32_t dsp_get(device_base dsp, uint32_t place) {
  return (int32_t)*dsp_place(dsp, place);
}

DRIVER_INLINE void dsp_begin_load(device_base dsp, uint32_t address) {
  *device_register(dsp, DSP_MAC2424_PROGRAM_ADDRESS) = address;
}

DRIVER_INLINE void dsp_load_next(device_base dsp, uint32_t instruction) {
  *device_register(dsp, DSP_MAC2424_PROGRAM_DATA) = instruction;
}

// To run it, issue DSP_CALL(DSP_NUMBER(address)).
DRIVER_INLINE void dsp_load(device_base dsp, uint32_t address, const uint32_t* program,
                            unsigned length) {
  dsp_begin_load(dsp, address);
  for (unsigned at = 0; at < length; at++) dsp_load_next(dsp, program[at]);
}

// The bits DSP_MAC2424_STATUS_BUSY, _DONE, _ERROR and _CAUSE.
DRIVER_INLINE uint32_t dsp_status(device_base dsp) {
  return *device_register(dsp, DSP_MAC2424_STATUS);
}

DRIVER_INLINE bool dsp_busy(device_base dsp) {
  return (dsp_status(dsp) & DSP_MAC2424_STATUS_BUSY) != 0;
}

// Whether an instruction was refused since the last dsp_acknowledge.
DRIVER_INLINE bool dsp_failed(device_base dsp) {
  return (dsp_status(dsp) & DSP_MAC2424_STATUS_ERROR) != 0;
}

DRIVER_INLINE void dsp_enable_interrupt(device_base dsp) {
  *device_register(dsp, DSP_MAC2424_CONTROL) = DSP_MAC2424_CONTROL_INTERRUPT;
}

DRIVER_INLINE void dsp_abort(device_base dsp) {
  device_word* control = device_register(dsp, DSP_MAC2424_CONTROL);
  *control |= DSP_MAC2424_CONTROL_ABORT;
}

// Clears DONE and ERROR, and so the interrupt. It gives the status before, which is then the only
// trace of an error.
DRIVER_INLINE uint32_t dsp_acknowledge(device_base dsp) {
  const uint32_t status = dsp_status(dsp);
  *device_register(dsp, DSP_MAC2424_STATUS) = status;
  return status;
}

// The coprocessor port of the unit's owner. These are macros because a place is part of the host's
// instruction, and so must be a constant.
#ifdef __riscv

#define DSP_INNER_PORT_CONSTANT(word) __asm__ volatile(".insn u 0x0B, x0, %0" : : "i"(word))
#define DSP_INNER_PORT_REGISTER(word) __asm__ volatile(".insn i 0x2B, 2, x0, %0, 0" : : "r"(word))
#define dsp_port_put(place, value)                \
  __asm__ volatile(".insn i 0x2B, 0, x0, %z0, %1" \
                   :                              \
                   : "rJ"((int32_t)(value)), "i"(DSP_INNER_PLACE(place)))
#define DSP_INNER_PORT_GET(into, place) \
  __asm__ volatile(".insn i 0x2B, 1, %0, x0, %1" : "=r"(into) : "i"(DSP_INNER_PLACE(place)))

#elif defined(__arm__)

#define DSP_INNER_PORT_CONSTANT(word)                                                      \
  __asm__ volatile("cdp p%c0, %c1, c%c2, c%c3, c%c4, %c5"                                  \
                   :                                                                       \
                   : "i"(4 + ((word) >> 7 & 1)), "i"((word) >> 16), "i"((word) >> 8 & 15), \
                     "i"((word) >> 12 & 15), "i"((word) & 15), "i"((word) >> 4 & 7))
#define DSP_INNER_PORT_REGISTER(word) __asm__ volatile("mcr p4, 1, %0, c0, c0, 0" : : "r"(word))
#define dsp_port_put(place, value)                \
  __asm__ volatile("mcr p4, 0, %0, c0, c%c1, %c2" \
                   :                              \
                   : "r"((int32_t)(value)), "i"((place) & 15), "i"(DSP_INNER_PLACE(place) >> 4))
#define DSP_INNER_PORT_GET(into, place)           \
  __asm__ volatile("mrc p4, 0, %0, c0, c%c1, %c2" \
                   : "=r"(into)                   \
                   : "i"((place) & 15), "i"(DSP_INNER_PLACE(place) >> 4))

#endif

#ifdef DSP_INNER_PORT_GET

// The word if it is a constant of 20 bits, and else 0, which is no instruction.
#define DSP_INNER_SHORT_FORM(word) \
  (__builtin_constant_p(word) && (uint32_t)(word) >> 20 == 0 ? (word) : 0)

#define dsp_port_issue(instruction)                               \
  do {                                                            \
    if (DSP_INNER_SHORT_FORM(instruction) != 0) {                 \
      DSP_INNER_PORT_CONSTANT(DSP_INNER_SHORT_FORM(instruction)); \
    } else {                                                      \
      DSP_INNER_PORT_REGISTER((uint32_t)(instruction));           \
    }                                                             \
  } while (0)

#define dsp_port_get(place)             \
  __extension__({                       \
    int32_t dsp_got;                    \
    DSP_INNER_PORT_GET(dsp_got, place); \
    dsp_got;                            \
  })

#endif

#endif  // DRIVERS_DSP_H_
