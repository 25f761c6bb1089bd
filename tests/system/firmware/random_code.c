// Jumps into `code`, which a test fills, while a timer's handler rewrites parts of it.
#include "drivers/cpu.h"
#include "drivers/intc.h"
#include "drivers/timer.h"

enum { PAGE = 4096, PATCHES = 16 };

__attribute__((aligned(PAGE))) uint8_t data[2 * PAGE];
__attribute__((aligned(PAGE))) volatile uint32_t code[PAGE / 2];
// Pairs of an index into `code` and a word for it.
uint32_t patches[2 * PATCHES];
uint32_t period, patch_every, entry_mark, ticks;
static const uint8_t constants[PAGE] = {3, 1, 4, 1, 5, 9, 2, 6, [100] = 5, [200] = 0xf3};

void irq_handler(void) {
  timer_acknowledge(TIMER_BASE);
  if (++ticks % patch_every != 0) return;
  const uint32_t* patch = &patches[2 * (ticks / patch_every % PATCHES)];
  code[patch[0]] = patch[1];
}

int main(void) {
  intc_enable(INTC_BASE, TIMER_IRQ);
  timer_start(TIMER_BASE, period, TIMER_PERIODIC | TIMER_INTERRUPT);
  cpu_enable_interrupts();
  typedef void entry(uint8_t* middle, const uint8_t* table, volatile uint32_t* own);
  ((entry*)((uintptr_t)code + entry_mark))(&data[PAGE], &constants[PAGE / 2], code);
}
