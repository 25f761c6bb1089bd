// Exponentiation. Unless the unit has a command for it, it goes from left to right by a sliding
// window.
#include <stddef.h>

#include "crypto/modular/modular.h"
#include "crypto/modular/unit.h"

#define MAX_WINDOW 5

typedef uint32_t residue[NATURAL_MAX_WORDS];

static unsigned best_window(unsigned exponent_bits) {
  if (exponent_bits > 240) return MAX_WINDOW;
  return exponent_bits > 32 ? 4 : 1;
}

static void tabulate_odd_powers(const modular_exponentiation* power, residue* table,
                                unsigned window) {
  modular_enter(power->ring, table[0], power->base);
  if (window == 1) return;
  residue square;
  modular_multiply(power->ring, square, table[0], table[0]);
  for (unsigned i = 1; i < 1U << (window - 1); i++) {
    modular_multiply(power->ring, table[i], table[i - 1], square);
  }
}

// Takes 0, or else an odd digit of up to `window` bits, from below bit `*top`.
static unsigned take_digit(const uint32_t* exponent, unsigned* top, unsigned window) {
  unsigned digit = NATURAL_BIT(exponent, *top - 1), width = 1;
  for (; digit != 0 && width < window && width < *top; width++) {
    digit = 2 * digit + NATURAL_BIT(exponent, *top - 1 - width);
  }
  for (; digit != 0 && digit % 2 == 0; digit /= 2) width--;
  *top -= width;
  return digit;
}

// A null factor squares. On a unit the running product stays there, and `product` is not used.
static void accumulate(const modular_ring* ring, uint32_t* product, const uint32_t* factor) {
  if (ring->unit == MODULAR_IN_SOFTWARE) {
    modular_multiply(ring, product, product, factor != NULL ? factor : product);
  } else {
    unit_extend_product(ring, factor);
  }
}

static void power_by_products(const modular_exponentiation* power, unsigned top) {
  const modular_ring* ring = power->ring;
  const unsigned window = best_window(top);
  residue table[1 << (MAX_WINDOW - 1)], product;
  tabulate_odd_powers(power, table, window);

  natural_copy(product, table[take_digit(power->exponent, &top, window) / 2], ring->words);
  if (ring->unit != MODULAR_IN_SOFTWARE) unit_set_product(ring, product);
  while (top > 0) {
    unsigned bit = top;
    const unsigned digit = take_digit(power->exponent, &top, window);
    for (; bit > top; bit--) accumulate(ring, product, NULL);
    if (digit != 0) accumulate(ring, product, table[digit / 2]);
  }
  modular_finish_product(ring, product);
  modular_leave(ring, power->result, product);
}

void modular_power(const modular_exponentiation* power) {
  const unsigned bits = natural_bits(power->exponent, NATURAL_WORDS_FOR(power->exponent_bits));
  if (bits == 0) {
    natural_set(power->result, 1, power->ring->words);
  } else if (power->ring->unit == MODULAR_IN_SOFTWARE || !unit_power(power)) {
    power_by_products(power, bits);
  }
}

void modular_power_pair(const modular_exponentiation* first, const modular_exponentiation* second) {
  const device_base unit = first->ring->unit;
  if (unit != MODULAR_IN_SOFTWARE && unit == second->ring->unit && unit_power_pair(first, second)) {
    return;
  }
  modular_power(first);
  modular_power(second);
}
