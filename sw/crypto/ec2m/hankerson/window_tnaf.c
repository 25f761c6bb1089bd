// Algorithms 21 to 23, in the ring Z[t] of tau.h. An odd digit u stands for alpha(u), the element
// of least norm that equals u modulo t^width.
#include <stdlib.h>

#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/hankerson/multiply.h"
#include "crypto/ec2m/hankerson/projective.h"
#include "crypto/ec2m/point.h"
#include "crypto/ec2m/tau.h"

// alpha(u) = t alpha(shifted) + alpha(added), where alpha(-u) = -alpha(u).
typedef struct {
  int8_t u, shifted, added;
} recipe;

typedef struct {
  unsigned width;
  int32_t t;            // The integer that equals t modulo t^width.
  int8_t alpha[16][2];  // r0 and r1 of alpha(1), alpha(3) and so on.
  recipe recipes[15];   // Each needs only alpha(1) and those before it.
} window;

// clang-format off
static const window width_5 = {
    5, 6,
    {{1, 0}, {-3, 1}, {-1, 1}, {1, 1}, {-3, 2}, {-1, 2}, {1, 2}, {1, -3}},
    {{5, 1, -1}, {3, 5, 5}, {7, 1, 1}, {9, 1, 3}, {11, 1, 5}, {13, 1, 7}, {15, -1, -11}},
};
static const window width_6 = {
    6, 38,
    {{1, 0}, {3, 0}, {5, 0}, {-5, 2}, {-3, 2}, {-1, 2}, {1, 2}, {1, -3}, {3, -3}, {5, -3},
     {-3, 4}, {-3, -1}, {-1, -1}, {1, -1}, {3, -1}, {5, -1}},
    {{25, -1, -1}, {9, -25, -1}, {3, -9, 25}, {7, -25, -3}, {11, -25, 1},
     {5, -11, -25}, {13, 1, -25}, {15, -1, -11}, {17, -1, -9}, {19, -1, -7},
     {21, 1, -17}, {23, -1, -3}, {27, 1, -11}, {29, 1, -9}, {31, 1, -7}},
};
// clang-format on

// The expansion ends within a few digits of the degree.
#define SPARE_DIGITS 16
#define MOST_DIGITS (32 * EC_WORDS + TAU_BATCH)

static void recode_batch(const window* by, int8_t* digits, tau_small* low) {
  const int32_t half_range = (int32_t)1 << (by->width - 1);
  int32_t r0 = low->r0, r1 = low->r1;
  for (unsigned i = 0; i < TAU_BATCH; i++) {
    int32_t u = 0;
    if (r0 & 1) {
      u = ((r0 + r1 * by->t + half_range) & (2 * half_range - 1)) - half_range;
      const int8_t* alpha = by->alpha[abs(u) / 2];
      r0 -= u < 0 ? -alpha[0] : alpha[0];
      r1 -= u < 0 ? -alpha[1] : alpha[1];
    }
    digits[i] = (int8_t)u;
    const int32_t half = r0 >> 1;
    r0 = r1 + half;
    r1 = -half;
  }
  low->r0 = r0;
  low->r1 = r1;
}

// Gives the number of digits, of which the top ones are 0.
static unsigned recode(const ec_curve* curve, const window* by, int8_t* digits, const uint32_t* k) {
  tau_element rest;
  tau_reduce(curve, &rest, k);
  unsigned length = 0;
  for (; length < curve->field->degree + SPARE_DIGITS; length += TAU_BATCH) {
    tau_small low;
    tau_take_low(&rest, &low);
    recode_batch(by, digits + length, &low);
    tau_advance(&rest, &low);
  }
  return length;
}

// Whether digit * t^power is negative as a multiple of tau^power.
static bool is_negative(const ec_curve* curve, int digit, unsigned power) {
  return (digit < 0) != (curve->a == 0 && power % 2 == 1);
}

// result = t^power alpha(digit) p
static void look_up(const ec_curve* curve, ec_point* result, const ec_point* multiples, int digit,
                    unsigned power) {
  *result = multiples[abs(digit) / 2];
  if (result->infinity) return;
  if (is_negative(curve, digit, power)) ec_negate(curve, result, result);
  while (power-- > 0) {
    gf2m_square(curve->field, result->x, result->x);
    gf2m_square(curve->field, result->y, result->y);
  }
}

static void prepare(const ec_curve* curve, const window* by, ec_point* multiples,
                    const ec_point* p) {
  multiples[0] = *p;
  for (unsigned i = 0; i < (1U << (by->width - 2)) - 1; i++) {
    const recipe* next = &by->recipes[i];
    ec_point shifted, added;
    look_up(curve, &shifted, multiples, next->shifted, 1);
    look_up(curve, &added, multiples, next->added, 0);
    ec_add(curve, &multiples[next->u / 2], &shifted, &added);
  }
}

static void multiply(const ec_curve* curve, const window* by, ec_point* result,
                     const ec_point* multiples, const uint32_t* k) {
  int8_t digits[MOST_DIGITS];
  ec_sum sum;
  ec_sum_clear(curve, &sum);
  for (unsigned i = recode(curve, by, digits, k); i-- > 0;) {
    ec_sum_frobenius(curve, &sum);
    if (digits[i] != 0)
      ec_sum_add(curve, &sum, &multiples[abs(digits[i]) / 2], is_negative(curve, digits[i], i));
  }
  ec_sum_to_affine(curve, result, &sum);
}

void ec_multiply_window_tnaf(const ec_curve* curve, ec_point* result, const ec_point* p,
                             const uint32_t* k) {
  ec_point multiples[8];
  prepare(curve, &width_5, multiples, p);
  multiply(curve, &width_5, result, multiples, k);
}

void ec_prepare_tnaf(const ec_curve* curve, ec_tnaf_table* table, const ec_point* p) {
  prepare(curve, &width_6, table->multiples, p);
}

void ec_multiply_fixed_tnaf(const ec_curve* curve, ec_point* result, const ec_tnaf_table* table,
                            const uint32_t* k) {
  multiply(curve, &width_6, result, table->multiples, k);
}
