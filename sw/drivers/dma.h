// peripheral.dma. Addresses are the bus's, and must not lie in a memory that a core owns.
#ifndef DRIVERS_DMA_H_
#define DRIVERS_DMA_H_

#include <stdbool.h>

#include "drivers/device.h"

enum {
  DMA_BYTES = PERIPHERAL_DMA_CONTROL_WIDTH_BYTE,
  DMA_HALFWORDS = PERIPHERAL_DMA_CONTROL_WIDTH_HALFWORD,
  DMA_WORDS = PERIPHERAL_DMA_CONTROL_WIDTH_WORD,
  DMA_FIXED_SOURCE = PERIPHERAL_DMA_CONTROL_FIXED_SOURCE,
  DMA_FIXED_DESTINATION = PERIPHERAL_DMA_CONTROL_FIXED_DESTINATION,
  DMA_INTERRUPT = PERIPHERAL_DMA_CONTROL_INTERRUPT,
};

// The compiler does not know that the controller reads and writes memory.
static inline void dma_inner_fence(void) {
#ifdef __GNUC__
  __asm__ volatile("" ::: "memory");
#endif
}

// `options` is one of the widths, joined by | to any of the others.
static inline void dma_start(device_base dma, uintptr_t to, uintptr_t from, uint32_t bytes,
                             uint32_t options) {
  dma_inner_fence();
  *device_register(dma, PERIPHERAL_DMA_SOURCE) = from;
  *device_register(dma, PERIPHERAL_DMA_DESTINATION) = to;
  *device_register(dma, PERIPHERAL_DMA_LENGTH) = bytes;
  *device_register(dma, PERIPHERAL_DMA_CONTROL) = PERIPHERAL_DMA_CONTROL_START | options;
}

static inline bool dma_busy(device_base dma) {
  const uint32_t status = *device_register(dma, PERIPHERAL_DMA_STATUS);
  dma_inner_fence();
  return (status & PERIPHERAL_DMA_STATUS_BUSY) != 0;
}

// Whether the last copy ended early.
static inline bool dma_failed(device_base dma) {
  return (*device_register(dma, PERIPHERAL_DMA_STATUS) & PERIPHERAL_DMA_STATUS_ERROR) != 0;
}

// Clears DONE and ERROR, and so the interrupt.
static inline void dma_acknowledge(device_base dma) {
  *device_register(dma, PERIPHERAL_DMA_STATUS) =
      PERIPHERAL_DMA_STATUS_DONE | PERIPHERAL_DMA_STATUS_ERROR;
}

#endif  // DRIVERS_DMA_H_
