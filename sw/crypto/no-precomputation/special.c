#include "crypto/no-precomputation/special.h"

#include <stddef.h>

#include "crypto/modular/montgomery.h"

typedef uint32_t number[SPECIAL_WORDS];
typedef uint32_t wide[2 * SPECIAL_WORDS + 1];

static const number one = {1}, two = {2};

static unsigned length(const special_modulus* m) { return m->digits * m->digit_bits; }

static bool is_for_barrett(const special_modulus* m) { return m->set <= SPECIAL_S7; }

// A modulus of S6 or S7 is near 2 to this power.
static unsigned anchor(const special_modulus* m) {
  return m->set == SPECIAL_S6 ? length(m) - m->digit_bits : length(m);
}

// Whether (distance + 1)^2 <= 2^anchor.
static bool is_near_anchor(const special_modulus* m) {
  number distance;
  wide square, bound;
  natural_set_power_of_two(distance, anchor(m), m->words);
  if (m->set == SPECIAL_S6) {
    natural_subtract(distance, m->value, distance, m->words);
  } else {
    natural_subtract(distance, distance, m->value, m->words);
  }
  natural_add(distance, distance, one, m->words);
  natural_multiply(square, distance, m->words, distance, m->words);
  natural_set_power_of_two(bound, anchor(m), 2 * m->words);
  return natural_compare(square, bound, 2 * m->words) <= 0;
}

static bool is_next_to_multiple(const special_modulus* m) {
  number multiple;
  if (m->set == SPECIAL_S8) {
    natural_subtract(multiple, m->value, one, m->words);
  } else {
    natural_add(multiple, m->value, one, m->words);
  }
  natural_truncate(multiple, (m->digits + 1) / 2 * m->digit_bits, m->words);
  return natural_equals(multiple, 0, m->words);
}

bool special_choose(special_modulus* m, special_set set, const uint32_t* value,
                    unsigned digit_bits) {
  m->set = set;
  m->digit_bits = digit_bits;
  m->digits = (natural_bits(value, SPECIAL_WORDS) + digit_bits - 1) / digit_bits;
  m->words = NATURAL_WORDS_FOR(length(m) + 2);
  natural_copy(m->value, value, SPECIAL_WORDS);
  return is_for_barrett(m) ? is_near_anchor(m) : is_next_to_multiple(m);
}

void special_read_constant(const special_modulus* m, uint32_t* constant) {
  if (is_for_barrett(m)) {
    natural_set_power_of_two(constant, anchor(m) + 1, m->words);
    natural_subtract(constant, constant, m->value, m->words);
  } else if (m->set == SPECIAL_S8) {
    natural_subtract(constant, m->value, two, m->words);
  } else {
    natural_add(constant, m->value, two, m->words);
    natural_truncate(constant, length(m), m->words);
  }
}

void special_compute_constant(const special_modulus* m, uint32_t* constant) {
  wide rest;
  if (is_for_barrett(m)) {
    const unsigned words = 2 * anchor(m) / 32 + 1;
    natural_set_power_of_two(rest, 2 * anchor(m), 2 * m->words);
    natural_divide(rest, NULL, rest, words, m->value, m->words);
    natural_copy(constant, rest, m->words);
    return;
  }
  // Each word of the constant clears one of 1 + constant * modulus.
  const uint32_t inverse = montgomery_inverse(m->value[0]);
  natural_set(rest, 1, m->words);
  for (unsigned i = 0; i < m->words; i++) {
    constant[i] = rest[i] * inverse;
    natural_multiply_add(rest + i, m->value, constant[i], m->words - i);
  }
  natural_truncate(constant, length(m), m->words);
}

// The first shift is by d - 1 digits in both sets, as in the thesis's proof. Its algorithm has
// d + 1 for S7, and then the subtractions practically never end.
static void reduce_by_barrett(const special_modulus* m, const uint32_t* reciprocal, uint32_t* to,
                              const wide product) {
  const unsigned words = m->words, first_shift = length(m) - m->digit_bits;
  uint32_t quotient[SPECIAL_WORDS + 1];
  wide multiple;
  natural_shift_right(quotient, words + 1, product, 2 * words, first_shift);
  natural_multiply(multiple, reciprocal, words, quotient, words + 1);
  natural_shift_right(quotient, words, multiple, 2 * words + 1, 2 * anchor(m) - first_shift);
  natural_multiply(multiple, m->value, words, quotient, words);
  natural_subtract(to, product, multiple, words);
}

static void reduce_by_montgomery(const special_modulus* m, const uint32_t* inverse, uint32_t* to,
                                 const wide product) {
  const unsigned words = m->words;
  wide quotient, multiple;
  natural_multiply(quotient, product, words, inverse, words);
  natural_truncate(quotient, length(m), words);
  natural_multiply(multiple, m->value, words, quotient, words);
  natural_add(multiple, multiple, product, 2 * words);
  natural_shift_right(to, words, multiple, 2 * words, length(m));
}

unsigned special_multiply(const special_modulus* m, const uint32_t* constant, uint32_t* to,
                          const uint32_t* a, const uint32_t* b) {
  wide product;
  natural_multiply(product, a, m->words, b, m->words);
  if (is_for_barrett(m)) {
    reduce_by_barrett(m, constant, to, product);
  } else {
    reduce_by_montgomery(m, constant, to, product);
  }
  unsigned subtractions = 0;
  for (; natural_compare(to, m->value, m->words) >= 0; subtractions++) {
    natural_subtract(to, to, m->value, m->words);
  }
  return subtractions;
}
