// Waits in one of many ways, a few times over, while a second timer may interrupt it.
#include <stdlib.h>

#include "drivers/cpu.h"
#include "drivers/dma.h"
#include "drivers/dsp.h"
#include "drivers/ecc.h"
#include "drivers/intc.h"
#include "drivers/mailbox.h"
#include "drivers/timer.h"

#ifdef __SDCC
#define KEPT
#define NO_OP() __asm__("nop")
#define SCRATCH 0x8000
#else
#define KEPT __attribute__((noipa))
#define NO_OP() __asm__ volatile("nop")
#define SCRATCH SHARED_BASE
#endif

uint8_t way;
uint8_t rounds = 3;
uint32_t length;
uint32_t tick;  // The period of the interrupts, or 0.
volatile uint8_t ticks;
volatile uint8_t ticks_wanted;
volatile uint32_t turns;
uint32_t history;

static const uint32_t low_terms[6] = {0xC9};
static const uint32_t program[] = {DSP_LOOP(DSP_NUMBER(9), 2), DSP_LOOP(DSP_X0_MODULO, 1),
                                   DSP_LOAD(DSP_B, DSP_NUMBER(0)), DSP_RETURN()};

void irq_handler(void) {
  timer_acknowledge(TICK_BASE);
  if (++ticks == ticks_wanted) _Exit(0);
}

KEPT bool expired(void) { return timer_expired(TIMER_BASE); }

// Registers come round, and something that they do not show moves on.
KEPT void count(void) { turns++; }

// Likewise, with state that only the core or its coprocessor has.
KEPT bool hidden_count_is_up(void) {
#ifdef __SDCC
  static __sbit __at(0x8D) overflowed;
  static __sbit __at(0x8C) runs;
  runs = 1;
  return overflowed;
#elif defined(__riscv)
  uint32_t late;
  __asm__ volatile(".insn i 0x73, 2, %0, x0, -1024\n srli %0, %0, 14" : "=r"(late));  // rdcycle
  return late != 0;
#else
  return false;
#endif
}

KEPT void use_coprocessor(void) {
#if defined(dsp_port_issue) && !defined(__thumb__)
  dsp_port_issue(DSP_LOAD(DSP_B, DSP_NUMBER(0)));
#endif
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a flat list of loops.
KEPT void wait(void) {
  uint8_t seen = ticks;
  timer_start(TIMER_BASE, length, 0);
  switch (way) {
    case 0:
      while (!timer_expired(TIMER_BASE)) continue;
      break;
    case 1:
      while (!expired() && !mailbox_ready(MAILBOX_BASE) && !dma_failed(DMA_BASE)) turns = 7;
      break;
    case 2:
      while (!expired()) count();
      break;
    case 3:
      while (!expired() && !hidden_count_is_up()) continue;
      break;
    case 4:
      while (!expired()) use_coprocessor();
      break;
    case 5:
      while (*device_register(TIMER_BASE, PERIPHERAL_TIMER_REMAINING) >> 8 != 0) continue;
      break;
    case 6:
      mailbox_send(MAILBOX_BASE, length);
      history += mailbox_receive(MAILBOX_BASE);
      break;
    case 7:
      ecc_set_field(ECC_BASE, 163, low_terms);
      ecc_start(ECC_BASE, ECC_INVERT, 1, 0, 0);
      while (ecc_busy(ECC_BASE)) continue;
      break;
    case 8:
      dsp_load(DSP_BASE, 0, program, 4);
      dsp_put(DSP_BASE, DSP_X0_MODULO, (int32_t)(length / 4));
      dsp_issue(DSP_BASE, DSP_CALL(DSP_NUMBER(0)));
      while (dsp_busy(DSP_BASE)) continue;
      break;
    case 9:
      dma_start(DMA_BASE, SCRATCH, SCRATCH + 512, 400, DMA_BYTES);
      while (dma_busy(DMA_BASE) || !expired()) continue;
      break;
    case 10:
      while (!expired() && *device_register(UART_BASE, 4) == 1) continue;
      break;
    case 11:
      while (!expired() && *device_register(STUB_BASE, 0) == 0) continue;
      break;
    case 12:
      timer_start(TIMER_BASE, length, TIMER_INTERRUPT);
      while ((*device_register(INTC_BASE, PERIPHERAL_INTC_RAW) & 1) == 0) continue;
      break;
    case 13:
      while (ticks == seen) continue;
      break;
    case 14:
      while (ticks == seen) count();
      break;
    default:
      ticks_wanted = rounds;
      for (;;) {
        NO_OP();
        NO_OP();
      }
  }
}

int main(void) {
  if (tick != 0) {
    intc_enable(INTC_BASE, TICK_IRQ);
    timer_start(TICK_BASE, tick, TIMER_PERIODIC | TIMER_INTERRUPT);
    cpu_enable_interrupts();
  }
  for (uint8_t round = 0; round < rounds; round++) {
    wait();
    history = history * 31 + *device_register(TIMER_BASE, PERIPHERAL_TIMER_CYCLES);
  }
  return 0;
}
