#include "crypto/ec2m/hasan/loops.h"

#include "crypto/ec2m/hasan/frobenius.h"
#include "crypto/ec2m/point.h"
#include "drivers/region.h"

static const ec_point infinity = {.infinity = true};

void hasan_add_if_needed(const ec_curve* curve, ec_point* result, const ec_point* p,
                         const hasan_digits* digits, hasan_radix* radix) {
  ec_point sum = infinity, by_sign[2] = {*p};
  ec_negate(curve, &by_sign[1], p);
  for (unsigned i = 0; i < digits->length; i++) {
    REGION_BEGIN(step);
    radix(curve, &sum, &sum);
    if (digits->digit[i] != 0) ec_add(curve, &sum, &sum, &by_sign[digits->digit[i] < 0]);
    REGION_END(step);
  }
  *result = sum;
}

// For a digit of -1, the paper's Algorithm 2a negates the sum, which gives -tau Q - P. Choosing the
// sign of P before adding gives tau Q - P, still in one addition.
void hasan_add_always(const ec_curve* curve, ec_point* result, const ec_point* p,
                      const hasan_digits* digits, hasan_radix* radix) {
  ec_point sum[2] = {infinity}, by_sign[2] = {*p};
  ec_negate(curve, &by_sign[1], p);
  unsigned kept = 0;
  for (unsigned i = 0; i < digits->length; i++) {
    REGION_BEGIN(step);
    const uint8_t digit = (uint8_t)digits->digit[i];
    radix(curve, &sum[0], &sum[kept]);
    ec_add(curve, &sum[1], &sum[0], &by_sign[digit >> 7]);
    kept = digit & 1;
    REGION_END(step);
  }
  *result = sum[kept];
}

void hasan_tabulate(const ec_curve* curve, hasan_table* table, const ec_point* p,
                    unsigned largest) {
  ec_point* const multiple = table->entry + HASAN_LARGEST_MASKED;
  multiple[0] = infinity;
  multiple[1] = *p;
  for (unsigned i = 2; i <= largest; i++) ec_add(curve, multiple + i, multiple + i - 1, p);
  for (unsigned i = 1; i <= largest; i++) ec_negate(curve, multiple - i, multiple + i);
}

void hasan_add_from_table(const ec_curve* curve, ec_point* result, const hasan_table* table,
                          const hasan_digits* digits) {
  const bool has_insertions = digits->length > HASAN_DEGREE;
  ec_point sum = infinity, mapped[2];
  for (unsigned i = 0; i < digits->length; i++) {
    REGION_BEGIN(step);
    REGION_BEGIN(frobenius);
    hasan_frobenius(curve, &mapped[0], &sum);
    REGION_END(frobenius);
    // In every step, since the inverse is far slower and would mark the inserted digits.
    if (has_insertions) hasan_inverse_frobenius(curve, &mapped[1], &sum);
    REGION_BEGIN(look_up);
    const ec_point term = table->entry[HASAN_LARGEST_MASKED + digits->digit[i]];
    REGION_END(look_up);
    ec_add(curve, &sum, &mapped[digits->backward[i]], &term);
    REGION_END(step);
  }
  *result = sum;
}
