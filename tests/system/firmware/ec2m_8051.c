// Runs one routine of crypto/ec2m/mcs51 on any modulus, with its numbers in each kind of memory.
#include <string.h>

#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/order.h"
#include "drivers/cpu.h"
#include "drivers/intc.h"
#include "drivers/timer.h"

enum { ADD, MULTIPLY, INVERT, REDUCE, REDUCE_ONCE, GF2M_MULTIPLY, GF2M_SQUARE };

static uint32_t modulus[EC_WORDS];
static gf2m_field field;
static ec_curve curve;
static const uint32_t in_rom[EC_WORDS] = {0x89abcdef, 0x01234567};
static volatile unsigned interrupts;

// `number` is n, or the low terms of a field.
void select(const uint32_t* number, unsigned bits, unsigned words) {
  memcpy(modulus, number, sizeof modulus);
  field.degree = curve.order_bits = bits;
  field.words = words;
  field.low_terms = curve.order = modulus;
  curve.field = &field;
  curve.cofactor = 4;
}

void apply(uint8_t routine, uint32_t* result, const uint32_t* a, const uint32_t* b) {
  if (routine == ADD) order_add(&curve, result, a, b);
  if (routine == MULTIPLY) order_multiply(&curve, result, a, b);
  if (routine == INVERT) order_invert(&curve, result, a);
  if (routine == REDUCE) order_reduce(&curve, result, a);
  if (routine == REDUCE_ONCE) order_reduce_once(&curve, memmove(result, a, 4 * field.words));
  if (routine == GF2M_MULTIPLY) gf2m_multiply(&field, result, a, b);
  if (routine == GF2M_SQUARE) gf2m_square(&field, result, a);
}

// Replaces a, by way of internal RAM, with b from the ROM.
void apply_elsewhere(uint8_t routine, uint32_t* a) {
  static __idata uint32_t internal[EC_WORDS];
  memcpy(internal, a, sizeof internal);
  apply(routine, internal, internal, in_rom);
  memcpy(a, internal, sizeof internal);
}

void irq_handler(void) {
  timer_acknowledge(TIMER_BASE);
  interrupts++;
}

// Gives the number of interrupts.
unsigned apply_interrupted(uint8_t routine, uint32_t* result, const uint32_t* a,
                           const uint32_t* b) {
  interrupts = 0;
  intc_enable(INTC_BASE, TIMER_IRQ);
  timer_start(TIMER_BASE, 3001, TIMER_INTERRUPT | TIMER_PERIODIC);
  cpu_enable_interrupts();
  apply(routine, result, a, b);
  cpu_disable_interrupts();
  return interrupts;
}

int main(void) { return 0; }
