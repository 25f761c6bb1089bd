// Computes k * G in software by one of the methods of Hankerson, López and Menezes, and counts the
// operations.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/common/inputs.h"
#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/hankerson/field.h"
#include "crypto/ec2m/hankerson/multiply.h"
#include "crypto/ec2m/order.h"
#include "drivers/region.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Inputs, which the simulator writes by name when execution reaches main. Bytes are big-endian.
char curve[NAME_BYTES];
uint8_t k[EC_BYTES];
char method[NAME_BYTES];
char multiplication[NAME_BYTES];
char inversion[NAME_BYTES];

// Outputs, which it reads at the end.
uint8_t x[EC_BYTES];
uint8_t y[EC_BYTES];
uint32_t multiplications, squarings, inversions, additions, doublings;
uint32_t precomputation[5];  // The same five counts for a fixed base's table.

// Those from TNAF on need a Koblitz curve.
enum { BINARY, NAF, WINDOW_NAF, MONTGOMERY, FIXED_COMB, TNAF, WINDOW_TNAF, FIXED_TNAF };

static const char* const method_names[] = {
    "binary", "naf", "window-naf", "montgomery", "fixed-comb", "tnaf", "window-tnaf", "fixed-tnaf",
};
static ec_multiplication* const for_any_base[] = {
    [BINARY] = ec_multiply_binary,
    [NAF] = ec_multiply_naf,
    [WINDOW_NAF] = ec_multiply_window_naf,
    [MONTGOMERY] = ec_multiply_montgomery,
    [TNAF] = ec_multiply_tnaf,
    [WINDOW_TNAF] = ec_multiply_window_tnaf,
};

static const char* const multiplication_names[] = {
    "shift-and-add", "right-to-left-comb", "left-to-right-comb", "window-comb", "karatsuba",
};
static gf2m_multiplication* const multiplication_routines[] = {
    gf2m_shift_and_add, gf2m_right_to_left_comb, gf2m_left_to_right_comb,
    gf2m_window_comb,   gf2m_karatsuba,
};

static const char* const inversion_names[] = {"euclid", "almost-inverse",
                                              "modified-almost-inverse"};
static gf2m_inversion* const inversion_routines[] = {gf2m_euclid, gf2m_almost_inverse,
                                                     gf2m_modified_almost_inverse};

static const ec_curve* chosen_curve;
static unsigned chosen_method;
static ec_point generator;
static ec_comb_table comb_table;
static ec_tnaf_table tnaf_table;

// The index of the name that an input holds. Any other text ends the run.
static unsigned choose(const char* input, const char* text, const char* const* names,
                       unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (strncmp(text, names[i], NAME_BYTES) == 0) return i;
  printf("%s must be %s", input, names[0]);
  for (unsigned i = 1; i < count; i++) printf("%s%s", i + 1 < count ? ", " : " or ", names[i]);
  fail("");
}

static void read_choices(void) {
  chosen_curve = load_curve(curve);
  chosen_method = choose("method", method, method_names, COUNT(method_names));
  if (chosen_method >= TNAF && !chosen_curve->koblitz) {
    printf("method %s needs a Koblitz curve, which %s is not; ", method, curve);
    fail("set curve to K-163, K-233, K-283, K-409 or K-571");
  }
  const unsigned multiply_by =
      choose("multiplication", multiplication, multiplication_names, COUNT(multiplication_names));
  const unsigned invert_by =
      choose("inversion", inversion, inversion_names, COUNT(inversion_names));
  gf2m_choose(multiplication_routines[multiply_by], inversion_routines[invert_by]);
}

static void precompute_table(void) {
  REGION_BEGIN(precompute);
  if (chosen_method == FIXED_COMB) ec_prepare_comb(chosen_curve, &comb_table, &generator);
  if (chosen_method == FIXED_TNAF) ec_prepare_tnaf(chosen_curve, &tnaf_table, &generator);
  REGION_END(precompute);
  ec_counts counts;
  ec_take_counts(&counts);
  _Static_assert(sizeof precomputation == sizeof counts, "one entry for each count");
  memcpy(precomputation, &counts, sizeof counts);
}

// k is first read here, so a script can pause here and try many scalars with one table.
__attribute__((noinline)) void multiply_generator(void) {
  uint32_t scalar[EC_WORDS];
  load_number(chosen_curve, scalar, k);
  if (!order_in_range(chosen_curve, scalar))
    fail_on_scalar(chosen_curve, "k must be from 1 to n - 1");

  ec_point product;
  REGION_BEGIN(multiply);
  if (chosen_method == FIXED_COMB)
    ec_multiply_fixed_comb(chosen_curve, &product, &comb_table, scalar);
  else if (chosen_method == FIXED_TNAF)
    ec_multiply_fixed_tnaf(chosen_curve, &product, &tnaf_table, scalar);
  else
    for_any_base[chosen_method](chosen_curve, &product, &generator, scalar);
  REGION_END(multiply);
  if (product.infinity) fail("k * G came out as the point at infinity, which is wrong");

  number_to_bytes(x, sizeof x, product.x, chosen_curve->field->words);
  number_to_bytes(y, sizeof y, product.y, chosen_curve->field->words);
  ec_counts counts;
  ec_take_counts(&counts);
  multiplications = counts.multiplications;
  squarings = counts.squarings;
  inversions = counts.inversions;
  additions = counts.additions;
  doublings = counts.doublings;
}

int main(void) {
  read_choices();
  ec_generator(chosen_curve, &generator);
  precompute_table();
  multiply_generator();
  return EXIT_SUCCESS;
}
