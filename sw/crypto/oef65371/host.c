// The field routines in C, by the same methods as the unit's.

// Scheduling makes a product's operands spill from the registers, which costs it a tenth more.
#ifndef __clang__
#pragma GCC optimize("no-schedule-insns")
#endif

#include <string.h>

#include "crypto/oef65371/specialize.h"

static uint16_t elements[OEF_SLOT(OEF_SLOTS)];

INLINED void start(oef_reduction by) { (void)by; }

// GCC would turn a product with a constant into shifts, though the multiplier is faster.
INLINED uint32_t opaque(uint32_t constant) {
  __asm__("" : "+r"(constant));
  return constant;
}

INLINED uint32_t below_p(uint32_t below_2p) {
  return below_2p >= OEF_P ? below_2p - OEF_P : below_2p;
}

// Both folds put 165 in the place of 2^16.
INLINED uint32_t fold_by_shifts(uint64_t sum) {
  const uint32_t high = (uint32_t)(sum >> 16), times_5 = (high << 2) + high;
  return (times_5 << 5) + times_5 + (uint16_t)sum;
}

INLINED uint32_t fold_by_multiplication(uint32_t sum) { return sum - (sum >> 16) * opaque(OEF_P); }

INLINED uint32_t reduce(oef_reduction by, uint64_t sum) {
  if (by == OEF_DIVISION) return (uint32_t)(sum % OEF_P);
  if (by == OEF_SHIFTS) return below_p(fold_by_shifts(fold_by_shifts(fold_by_shifts(sum))));
  const uint32_t top = (uint32_t)(sum >> 32) * opaque(OEF_C * OEF_C);
  return below_p(fold_by_multiplication(fold_by_multiplication((uint32_t)sum) + top));
}

// Two coefficients' product fits in 32 bits, so it needs only the multiplier's low word.
INLINED uint64_t product(uint32_t a, uint32_t b) {
  const uint32_t low = a * b;
  return low;
}

// A local copy can stay in registers.
INLINED void fetch(uint32_t* coefficients, oef a) {
  const uint16_t* from = &elements[a];
  STRAIGHT for (int i = 0; i < OEF_DEGREE; i++) coefficients[i] = from[i];
}

static void add(oef result, oef a, oef b) {
  uint16_t *r = &elements[result], *x = &elements[a], *y = &elements[b];
  STRAIGHT for (int i = 0; i < OEF_DEGREE; i++) r[i] = (uint16_t)below_p(x[i] + y[i]);
}

static void subtract(oef result, oef a, oef b) {
  uint16_t *r = &elements[result], *x = &elements[a], *y = &elements[b];
  STRAIGHT for (int i = 0; i < OEF_DEGREE; i++) {
    const int32_t difference = x[i] - y[i];
    r[i] = (uint16_t)(difference < 0 ? difference + (int32_t)OEF_P : difference);
  }
}

// The terms of degree k + 10 come first, and are doubled.
INLINED uint64_t column(const uint32_t* x, const uint32_t* y, int k) {
  uint64_t sum = 0;
  STRAIGHT for (int j = OEF_DEGREE - 1; j >= 0; j--) {
    if (j == k) sum *= 2;
    sum += product(x[(k + OEF_DEGREE - j) % OEF_DEGREE], y[j]);
  }
  return sum;
}

INLINED void multiply_elements(oef_reduction by, oef result, oef a, oef b) {
  uint32_t x[OEF_DEGREE], y[OEF_DEGREE];
  uint16_t* r = &elements[result];
  fetch(x, a);
  fetch(y, b);
  STRAIGHT for (int k = 0; k < OEF_DEGREE; k++) r[k] = (uint16_t)reduce(by, column(x, y, k));
}

INLINED void constant_term(oef_reduction by, oef result, oef a, oef b) {
  uint32_t x[OEF_DEGREE], y[OEF_DEGREE];
  fetch(x, a);
  fetch(y, b);
  elements[result] = (uint16_t)reduce(by, column(x, y, 0));
}

// The sum of x[i] x[j] over i < j with i + j = degree.
INLINED uint64_t pairs(const uint32_t* x, int degree) {
  uint64_t sum = 0;
  STRAIGHT for (int i = 0; i < OEF_DEGREE; i++) {
    const int j = degree - i;
    if (i < j && j < OEF_DEGREE) sum += product(x[i], x[j]);
  }
  return sum;
}

INLINED uint64_t diagonal(const uint32_t* x, int degree) {
  return degree % 2 == 0 ? product(x[degree / 2], x[degree / 2]) : 0;
}

INLINED void square(oef_reduction by, oef result, oef a) {
  uint32_t x[OEF_DEGREE];
  uint16_t* r = &elements[result];
  fetch(x, a);
  STRAIGHT for (int k = 0; k < OEF_DEGREE; k++) {
    const uint64_t wrapped = 2 * pairs(x, k + OEF_DEGREE) + diagonal(x, k + OEF_DEGREE);
    r[k] = (uint16_t)reduce(by, 2 * (wrapped + pairs(x, k)) + diagonal(x, k));
  }
}

INLINED void multiply_each(oef_reduction by, oef result, oef a, oef b) {
  uint16_t *r = &elements[result], *x = &elements[a], *y = &elements[b];
  STRAIGHT for (int i = 0; i < OEF_DEGREE; i++) r[i] = (uint16_t)reduce(by, product(x[i], y[i]));
}

INLINED uint32_t raise_and_multiply(oef_reduction by, uint32_t base, int squarings,
                                    uint32_t factor) {
  STRAIGHT for (int i = 0; i < squarings; i++) base = reduce(by, product(base, base));
  return reduce(by, product(base, factor));
}

// Raises to p - 2, which is 11111111 01 011 001 in binary.
INLINED void invert_subfield(oef_reduction by, oef result, oef a) {
  const uint32_t x = elements[a];
  const uint32_t x3 = raise_and_multiply(by, x, 1, x);
  const uint32_t x15 = raise_and_multiply(by, x3, 2, x3);
  uint32_t power = raise_and_multiply(by, x15, 4, x15);
  power = raise_and_multiply(by, power, 2, x);
  power = raise_and_multiply(by, power, 3, x3);
  power = raise_and_multiply(by, power, 3, x);
  uint16_t* r = &elements[result];
  STRAIGHT for (int i = 0; i < OEF_DEGREE; i++) r[i] = (uint16_t)power;
}

static bool is_zero(oef a) {
  for (int i = 0; i < OEF_DEGREE; i++)
    if (elements[a + i] != 0) return false;
  return true;
}

static void write_element(oef result, const uint16_t* coefficients) {
  memcpy(&elements[result], coefficients, OEF_DEGREE * sizeof *elements);
}

static void read_element(uint16_t* coefficients, oef a) {
  memcpy(coefficients, &elements[a], OEF_DEGREE * sizeof *elements);
}

OEF_SPECIALIZE(oef_on_host);
