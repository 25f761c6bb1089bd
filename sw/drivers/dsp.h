// dsp.mac2424. The instructions and places, such as DSP_MAC and DSP_X0_INC, are generated.
#ifndef DRIVERS_DSP_H_
#define DRIVERS_DSP_H_

#include <stdbool.h>

#include "drivers/device.h"
#include "dsp_mac2424.h"

#define DSP_UNSIGNED(place) ((place) | DSP_UNSIGNED_BIT)
// One that is out of range sets a bit beyond the field, which makes the instruction a bad one.
#define DSP_NUMBER(n)                                                      \
  ((uint32_t)(n) + DSP_NUMBER_BIT / 2 < DSP_NUMBER_BIT                     \
       ? ((uint32_t)(n) & (DSP_NUMBER_BIT - 1)) | (uint32_t)DSP_NUMBER_BIT \
       : 2 * DSP_NUMBER_BIT)

DRIVER_INLINE void dsp_issue(device_base dsp, uint32_t instruction) {
  *device_register(dsp, DSP_MAC2424_INSTRUCTION) = instruction;
}

// A DMA controller can stream through it.
DRIVER_INLINE device_word* dsp_place(device_base dsp, unsigned place) {
  return device_register(dsp, DSP_MAC2424_PLACES + 4 * place);
}

DRIVER_INLINE void dsp_put(device_base dsp, unsigned place, int32_t value) {
  *dsp_place(dsp, place) = (uint32_t)value;
}

DRIVER_INLINE int32_t dsp_get(device_base dsp, unsigned place) {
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

// Clears DONE and ERROR, and so the interrupt.
DRIVER_INLINE void dsp_acknowledge(device_base dsp) {
  *device_register(dsp, DSP_MAC2424_STATUS) = DSP_MAC2424_STATUS_DONE | DSP_MAC2424_STATUS_ERROR;
}

// The coprocessor port of the unit's owner. These are macros because a place is part of the host's
// instruction, and so must be a constant.
#ifdef __riscv

#define DSP_PORT_CONSTANT(word) __asm__ volatile(".insn u 0x0B, x0, %0" : : "i"(word))
#define DSP_PORT_REGISTER(word) __asm__ volatile(".insn i 0x2B, 2, x0, %0, 0" : : "r"(word))
#define dsp_port_put(place, value) \
  __asm__ volatile(".insn i 0x2B, 0, x0, %z0, %1" : : "rJ"((int32_t)(value)), "i"(place))
#define DSP_PORT_GET(into, place) \
  __asm__ volatile(".insn i 0x2B, 1, %0, x0, %1" : "=r"(into) : "i"(place))

#elif defined(__arm__)

#define DSP_PORT_CONSTANT(word)                                                            \
  __asm__ volatile("cdp p%c0, %c1, c%c2, c%c3, c%c4, %c5"                                  \
                   :                                                                       \
                   : "i"(4 + ((word) >> 7 & 1)), "i"((word) >> 16), "i"((word) >> 8 & 15), \
                     "i"((word) >> 12 & 15), "i"((word) & 15), "i"((word) >> 4 & 7))
#define DSP_PORT_REGISTER(word) __asm__ volatile("mcr p4, 1, %0, c0, c0, 0" : : "r"(word))
#define dsp_port_put(place, value)                \
  __asm__ volatile("mcr p4, 0, %0, c0, c%c1, %c2" \
                   :                              \
                   : "r"((int32_t)(value)), "i"((place) & 15), "i"((place) >> 4))
#define DSP_PORT_GET(into, place)                 \
  __asm__ volatile("mrc p4, 0, %0, c0, c%c1, %c2" \
                   : "=r"(into)                   \
                   : "i"((place) & 15), "i"((place) >> 4))

#endif

#ifdef DSP_PORT_GET

// The word if it is a constant of 20 bits, and else 0, which is no instruction.
#define DSP_SHORT_FORM(word) \
  (__builtin_constant_p(word) && (uint32_t)(word) >> 20 == 0 ? (word) : 0)

#define dsp_port_issue(instruction)                   \
  do {                                                \
    if (DSP_SHORT_FORM(instruction) != 0) {           \
      DSP_PORT_CONSTANT(DSP_SHORT_FORM(instruction)); \
    } else {                                          \
      DSP_PORT_REGISTER((uint32_t)(instruction));     \
    }                                                 \
  } while (0)

#define dsp_port_get(place)       \
  __extension__({                 \
    int32_t dsp_got;              \
    DSP_PORT_GET(dsp_got, place); \
    dsp_got;                      \
  })

#endif

#endif  // DRIVERS_DSP_H_
