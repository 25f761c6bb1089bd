// Cores that work for a while and then wait for each other, by mailboxes and by a shared word.
#include "drivers/cpu.h"
#include "drivers/intc.h"
#include "drivers/mailbox.h"
#include "drivers/timer.h"

#define CONTROLLER 0x40002000u

uint32_t role;  // 0 asks, 1 answers, and 2 only gets in their way.
uint32_t seed = 1;
uint32_t longest = 2000;  // Turns of work.
uint32_t fails_in = ~0u;  // The round.
uint32_t history;
volatile uint32_t letters;

static volatile uint32_t* const shared = (volatile uint32_t*)SHARED_BASE;

static void work(void) {
  for (uint32_t left = (seed >> 8) % longest + 1; left != 0; left--)
    seed = seed * 1664525 + 1013904223;
}

void irq_handler(void) { letters = *device_register(BACK_BASE, PERIPHERAL_MAILBOX_DATA); }

static void ask(uint32_t round) {
  mailbox_send(MAILBOX_BASE, round);
  if (round % 3 == 0) history += mailbox_receive(BACK_BASE);
  while (round % 3 == 1 && shared[0] != round) continue;
  if (round % 3 != 2) return;
  intc_enable(CONTROLLER, BACK_IRQ);
  while (letters != round) continue;
  intc_disable(CONTROLLER, BACK_IRQ);
}

static void answer(void) {
  const uint32_t round = mailbox_receive(MAILBOX_BASE);
  work();
  if (round % 3 == 1) {
    shared[0] = round;
  } else {
    mailbox_send(BACK_BASE, round);
  }
}

int main(void) {
  cpu_enable_interrupts();
  for (uint32_t round = 0; role != 0 || round < 6; round++) {
    work();
    if (round == fails_in) return 1;
    if (role == 0) ask(round);
    if (role == 1) answer();
    history = history * 31 + *device_register(TIMER_BASE, PERIPHERAL_TIMER_CYCLES);
  }
  return 0;
}
