// The bits of k lie in four rows. A column, read as the number c, selects sums[c - 1].
#include "crypto/ec2m/hankerson/multiply.h"
#include "crypto/ec2m/hankerson/projective.h"
#include "crypto/ec2m/point.h"

#define ROWS 4

static unsigned columns(const ec_curve* curve) { return (curve->order_bits + ROWS - 1) / ROWS; }

static void shift_by_a_row(const ec_curve* curve, ec_point* result, const ec_point* p) {
  ec_sum sum;
  ec_sum_clear(curve, &sum);
  ec_sum_add(curve, &sum, p, false);
  for (unsigned i = columns(curve); i > 0; i--) ec_sum_double(curve, &sum);
  ec_sum_to_affine(curve, result, &sum);
}

void ec_prepare_comb(const ec_curve* curve, ec_comb_table* table, const ec_point* p) {
  ec_point* sums = table->sums;
  sums[0] = *p;
  for (unsigned top = 2; top < 1 << ROWS; top *= 2) {
    shift_by_a_row(curve, &sums[top - 1], &sums[top / 2 - 1]);
    for (unsigned rest = 1; rest < top; rest++)
      ec_add(curve, &sums[top + rest - 1], &sums[top - 1], &sums[rest - 1]);
  }
}

void ec_multiply_fixed_comb(const ec_curve* curve, ec_point* result, const ec_comb_table* table,
                            const uint32_t* k) {
  const unsigned length = columns(curve);
  ec_sum sum;
  ec_sum_clear(curve, &sum);
  for (unsigned i = length; i-- > 0;) {
    unsigned column = 0;
    for (unsigned row = 0; row < ROWS; row++)
      column |= (unsigned)number_bit(k, row * length + i) << row;
    ec_sum_double(curve, &sum);
    if (column != 0) ec_sum_add(curve, &sum, &table->sums[column - 1], false);
  }
  ec_sum_to_affine(curve, result, &sum);
}
