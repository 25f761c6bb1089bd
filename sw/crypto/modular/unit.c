#include "crypto/modular/unit.h"

#include <stddef.h>

#include "drivers/pk.h"

// Operands.
enum { PRODUCT, FACTOR };
enum { BASES = 0, POWERS = 2 };

// The ring whose length, modulus and constants are in its unit.
static const modular_ring* selected;

static unsigned larger(unsigned a, unsigned b) { return a > b ? a : b; }

// A pair has one length, so the shorter of its numbers needs zeros.
static void write_padded(device_word* to, unsigned to_bits, const uint32_t* from, unsigned bits) {
  pk_copy(to, from, bits);
  for (unsigned word = NATURAL_WORDS_FOR(bits); 32 * word < to_bits; word++) to[word] = 0;
}

static void write_lane(const modular_ring* ring, unsigned lane, unsigned bits) {
  write_padded(pk_modulus(ring->unit, lane), bits, ring->modulus, ring->bits);
  pk_copy(pk_reciprocal(ring->unit, lane), ring->reciprocal, ring->reciprocal_bits);
}

static void select_ring(const modular_ring* ring) {
  if (selected == ring) return;
  selected = ring;
  pk_set_length(ring->unit, ring->bits);
  write_lane(ring, 0, ring->bits);
  if (ring->shift != 0) pk_copy(pk_inverse(ring->unit), ring->inverse, 64);
}

void unit_wait(device_base unit) {
  uint32_t status = 0;
  do {
    status = pk_status(unit);
  } while (status & PK_STATUS_BUSY);
  if (status & PK_STATUS_ALARM) modular_abort(MODULAR_ALARM);
  if (status & PK_STATUS_ERROR) modular_abort("the unit refused a command");
  pk_acknowledge(unit);
}

// For a command that may be refused.
static bool try_command(device_base unit, uint32_t operation, unsigned to, unsigned a, unsigned b) {
  pk_start(unit, operation, to, a, b, 0);
  if (pk_refused(unit)) {
    pk_acknowledge(unit);
    return false;
  }
  unit_wait(unit);
  return true;
}

bool unit_ask_shifts(const modular_ring* ring, unsigned* shift, unsigned* reciprocal_shift) {
  if (!pk_has(ring->unit, PK_MULTIPLY) || ring->bits > pk_max_length(ring->unit)) return false;
  selected = NULL;
  pk_set_length(ring->unit, ring->bits);
  *shift = pk_shift(ring->unit);
  *reciprocal_shift = pk_reciprocal_shift(ring->unit);
  return true;
}

bool unit_accepts(const modular_ring* ring) {
  select_ring(ring);
  write_padded(pk_operand(ring->unit, PRODUCT), ring->bits, NULL, 0);
  return try_command(ring->unit, PK_MULTIPLY, PRODUCT, PRODUCT, PRODUCT);
}

void unit_set_product(const modular_ring* ring, const uint32_t* value) {
  select_ring(ring);
  pk_copy(pk_operand(ring->unit, PRODUCT), value, ring->bits);
}

static void start_multiplying(const modular_ring* ring, const uint32_t* factor) {
  if (factor != NULL) pk_copy(pk_operand(ring->unit, FACTOR), factor, ring->bits);
  pk_start(ring->unit, PK_MULTIPLY, PRODUCT, PRODUCT, factor != NULL ? FACTOR : PRODUCT, 0);
}

void unit_start_product(const modular_ring* ring, const uint32_t* a, const uint32_t* b) {
  unit_set_product(ring, a);
  start_multiplying(ring, a == b ? NULL : b);
}

void unit_extend_product(const modular_ring* ring, const uint32_t* factor) {
  unit_wait(ring->unit);
  start_multiplying(ring, factor);
}

void unit_fetch_product(const modular_ring* ring, uint32_t* to) {
  unit_wait(ring->unit);
  pk_copy(to, pk_operand(ring->unit, PRODUCT), ring->bits);
}

bool unit_power(const modular_exponentiation* power) {
  const modular_ring* ring = power->ring;
  const device_base unit = ring->unit;
  if (!pk_has(unit, PK_POWER) || power->exponent_bits > pk_max_length(unit)) return false;
  unit_set_product(ring, power->base);
  if (ring->shift != 0) pk_copy(pk_operand(unit, FACTOR), ring->entry, ring->bits);
  pk_set_exponent_length(unit, power->exponent_bits);
  pk_copy(pk_exponent(unit, 0), power->exponent, power->exponent_bits);
  if (!try_command(unit, PK_POWER, PRODUCT, PRODUCT, FACTOR)) return false;
  pk_copy(power->result, pk_operand(unit, PRODUCT), ring->bits);
  return true;
}

bool unit_power_pair(const modular_exponentiation* first, const modular_exponentiation* second) {
  const device_base unit = first->ring->unit;
  const unsigned bits = larger(first->ring->bits, second->ring->bits);
  const unsigned exponent_bits = larger(first->exponent_bits, second->exponent_bits);
  if (!pk_has(unit, PK_POWER_PAIR) || exponent_bits > pk_max_length(unit)) return false;
  // A Barrett unit cuts its datapath into equal halves, and a reciprocal is made for one length.
  const bool halves = first->ring->bits == second->ring->bits && 2 * bits <= pk_max_length(unit);
  if (first->ring->reciprocal_bits != 0 && !halves) return false;

  const modular_exponentiation* const lanes[] = {first, second};
  selected = NULL;
  pk_set_length(unit, bits);
  pk_set_exponent_length(unit, exponent_bits);
  for (unsigned lane = 0; lane < 2; lane++) {
    const modular_exponentiation* power = lanes[lane];
    write_lane(power->ring, lane, bits);
    write_padded(pk_exponent(unit, lane), exponent_bits, power->exponent, power->exponent_bits);
    write_padded(pk_operand(unit, BASES + lane), bits, power->base, power->ring->bits);
  }
  if (!try_command(unit, PK_POWER_PAIR, POWERS, BASES, BASES)) return false;
  for (unsigned lane = 0; lane < 2; lane++) {
    pk_copy(lanes[lane]->result, pk_operand(unit, POWERS + lane), lanes[lane]->ring->bits);
  }
  return true;
}
