// Computes k * P on K-163 by one of Hasan's loops, with any of his key randomisations, and counts
// the point operations.
#include <stdlib.h>
#include <string.h>

#include "apps/common/inputs.h"
#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/hasan/frobenius.h"
#include "crypto/ec2m/hasan/loops.h"
#include "crypto/ec2m/order.h"
#include "crypto/ec2m/point.h"
#include "drivers/random.h"
#include "drivers/region.h"

// Inputs, which the simulator writes by name when execution reaches main. Bytes are big-endian.
uint8_t k[EC_BYTES], px[EC_BYTES], py[EC_BYTES];
char loop[NAME_BYTES];
uint32_t mask, rotate, insertions;

// Outputs, which it reads at the end.
uint8_t x[EC_BYTES], y[EC_BYTES];
uint32_t table_operations, loop_operations;

// What the loop read, for a script to look at.
hasan_digits digits;

typedef struct {
  const char* name;
  void (*recode)(const ec_curve*, hasan_digits*, const uint32_t*);
  void (*run)(const ec_curve*, ec_point*, const ec_point*, const hasan_digits*, hasan_radix*);
  hasan_radix* radix;
} simple_loop;

static const simple_loop simple_loops[] = {
    {"binary", hasan_binary, hasan_add_if_needed, ec_double},
    {"naf", hasan_naf, hasan_add_if_needed, ec_double},
    {"always-binary", hasan_binary, hasan_add_always, ec_double},
    {"always-tau", hasan_tau_unreduced, hasan_add_always, hasan_frobenius},
    {"always-reduced", hasan_tau_reduced, hasan_add_always, hasan_frobenius},
};

static const ec_curve* curve;

// Null for the loop with a table.
static const simple_loop* choose_loop(void) {
  if (mask > 1 || rotate > 1) fail("mask and rotate must each be 0 or 1");
  if (insertions > HASAN_MOST_INSERTIONS) fail("insertions must be from 0 to 40");
  if (strcmp(loop, "table") == 0) return NULL;
  for (unsigned i = 0; i < sizeof simple_loops / sizeof *simple_loops; i++) {
    if (strcmp(loop, simple_loops[i].name) != 0) continue;
    if (mask || rotate || insertions) fail("mask, rotate and insertions need loop = table");
    return &simple_loops[i];
  }
  fail("loop must be binary, naf, always-binary, always-tau, always-reduced or table");
}

// Equation 9 fails for a point of even order. The order is odd if the trace of x is 1, and in this
// basis the trace is the sum of two bits.
static void load_point(ec_point* p) {
  load_number(curve, p->x, px);
  load_number(curve, p->y, py);
  p->infinity = false;
  if (!ec_is_on_curve(curve, p)) fail("px and py must be a point of K-163");
  if (number_bit(p->x, 0) == number_bit(p->x, 157)) fail("px and py must be a multiple of G");
}

static uint32_t draw(void) { return random_word(RANDOM_BASE); }

static uint32_t take_operations(void) {
  ec_counts counts;
  ec_take_counts(&counts);
  return counts.additions + counts.doublings;
}

static void multiply_by_table(ec_point* p, const uint32_t* scalar) {
  const unsigned largest = mask ? HASAN_LARGEST_MASKED : 3;
  hasan_tau_reduced(curve, &digits, scalar);
  if (mask)
    hasan_mask(&digits, draw);
  else
    hasan_bias(&digits, 2);
  if (rotate) hasan_rotate(curve, &digits, p, draw);
  if (insertions) hasan_insert(&digits, insertions, largest, draw);

  static hasan_table table;
  hasan_tabulate(curve, &table, p, largest);
  table_operations = take_operations();
  hasan_add_from_table(curve, p, &table, &digits);
}

int main(void) {
  curve = load_curve("K-163");
  const simple_loop* simple = choose_loop();
  uint32_t scalar[EC_WORDS];
  load_number(curve, scalar, k);
  if (!order_in_range(curve, scalar)) fail_on_scalar(curve, "k must be from 1 to n - 1");
  ec_point point = {0};
  load_point(&point);

  REGION_BEGIN(multiply);
  if (simple == NULL) {
    multiply_by_table(&point, scalar);
  } else {
    simple->recode(curve, &digits, scalar);
    simple->run(curve, &point, &point, &digits, simple->radix);
  }
  REGION_END(multiply);
  loop_operations = take_operations();
  number_to_bytes(x, sizeof x, point.x, curve->field->words);
  number_to_bytes(y, sizeof y, point.y, curve->field->words);
  return EXIT_SUCCESS;
}
