// Waits for the timer again and again, in one of three ways.
#include "drivers/cpu.h"
#include "drivers/intc.h"
#include "drivers/timer.h"

enum { ASLEEP, POLLING, ON_A_FLAG };

uint32_t way;
uint32_t waits;
uint32_t cycles;
static volatile bool rang;

void irq_handler(void) {
  timer_acknowledge(TIMER_BASE);
  rang = true;
}

int main(void) {
  if (way != POLLING) intc_enable(INTC_BASE, TIMER_IRQ);
  if (way == ON_A_FLAG) cpu_enable_interrupts();
  for (uint32_t left = waits; left != 0; left--) {
    rang = false;
    timer_start(TIMER_BASE, cycles, way == POLLING ? 0 : TIMER_INTERRUPT);
    if (way == ASLEEP) {
      while (!timer_expired(TIMER_BASE)) cpu_sleep();
    } else if (way == POLLING) {
      while (!timer_expired(TIMER_BASE)) continue;
    } else {
      while (!rang) continue;
    }
  }
  return 0;
}
