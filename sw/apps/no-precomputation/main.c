// One modular product whose constant is read off the modulus. See docs/public-key.md.
#include <stdlib.h>
#include <string.h>

#include "apps/common/modular.h"
#include "crypto/no-precomputation/binary.h"
#include "drivers/region.h"

#define WORDS NATURAL_MAX_WORDS

// Inputs, which the simulator writes by name when execution reaches main.
char set[NAME_BYTES];
uint32_t digit_bits;  // The radix of S6 to S9.
uint8_t modulus[4 * WORDS], a[4 * WORDS], b[4 * WORDS];

// Outputs.
uint8_t product[4 * WORDS];
uint8_t constant[4 * SPECIAL_WORDS];
uint32_t subtractions;

static uint32_t m[SPECIAL_WORDS], x[SPECIAL_WORDS], y[SPECIAL_WORDS], result[SPECIAL_WORDS];

static bool asked(const char* name) { return strcmp(set, name) == 0; }

static void multiply_integers(special_set chosen) {
  static special_modulus special;
  static uint32_t read[SPECIAL_WORDS], computed[SPECIAL_WORDS];
  if (digit_bits == 0 || 32 % digit_bits != 0) fail("digit_bits must be 1, 2, 4, 8, 16 or 32");
  if (!special_choose(&special, chosen, m, digit_bits)) {
    fail("modulus must be in this set, with digits of digit_bits");
  }
  if (natural_compare(x, m, WORDS) >= 0 || natural_compare(y, m, WORDS) >= 0) {
    fail("a and b must be below modulus");
  }
  special_read_constant(&special, read);
  special_compute_constant(&special, computed);
  if (natural_compare(read, computed, SPECIAL_WORDS) != 0) fail("the two constants differ");
  natural_to_bytes(constant, read, SPECIAL_WORDS);

  REGION_BEGIN(operation);
  subtractions = special_multiply(&special, read, result, x, y);
  REGION_END(operation);
}

static void multiply_polynomials(bool by_barrett) {
  if (!(by_barrett ? binary_in_f3(m) : binary_in_f4(m))) fail("modulus must be in this set");
  const unsigned bits = natural_bits(m, WORDS);
  if (natural_bits(x, WORDS) >= bits || natural_bits(y, WORDS) >= bits) {
    fail("a and b must have a lower degree than modulus");
  }
  natural_to_bytes(constant, m, SPECIAL_WORDS);

  REGION_BEGIN(operation);
  if (by_barrett) {
    binary_multiply_f3(m, result, x, y);
  } else {
    binary_multiply_f4(m, result, x, y);
  }
  REGION_END(operation);
}

int main(void) {
  natural_from_bytes(m, modulus, WORDS);
  natural_from_bytes(x, a, WORDS);
  natural_from_bytes(y, b, WORDS);
  if (natural_bits(m, WORDS) < 2) fail("modulus must be above 1");
  if (asked("S6") || asked("S7") || asked("S8") || asked("S9")) {
    multiply_integers((special_set)(SPECIAL_S6 + set[1] - '6'));
  } else if (asked("F3") || asked("F4")) {
    multiply_polynomials(asked("F3"));
  } else {
    fail("set must be S6, S7, S8, S9, F3 or F4");
  }
  natural_to_bytes(product, result, WORDS);
  return EXIT_SUCCESS;
}
