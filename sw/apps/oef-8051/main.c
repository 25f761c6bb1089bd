// Multiplies the generator of the curve oef239-17 by k.
#include <stdio.h>
#include <string.h>

#include "crypto/oef-8051/curve.h"

// Inputs, which the simulator writes by name when execution reaches main.
__xdata uint8_t k[CURVE_SCALAR_BYTES];
__xdata char method[16];

// Outputs, which it reads at the end.
__xdata gf239 x, y;

static int fail(const char* line) {
  while (*line != '\0') putchar(*line++);
  return 1;
}

static bool k_is_valid(void) {
  uint8_t bits = 0;
  for (uint8_t i = 0; i < CURVE_SCALAR_BYTES; i++) bits |= k[i];
  return bits != 0 && memcmp(k, curve_order, sizeof k) < 0;
}

void multiply(uint8_t stored_points) {
  if (stored_points == 1) {
    curve_double_and_add(k);
  } else {
    curve_de_rooij(k, stored_points);
  }
  for (uint8_t i = 0; i < GF239_DEGREE; i++) {
    x[i] = curve_sum.x[i];
    y[i] = curve_sum.y[i];
  }
}

int main(void) {
  if (!k_is_valid()) {
    return fail("k must be from 1 to n - 1, where n = 0x4f9a2761d0e599c227e47b5599b1b9c4bd\n");
  }
  if (strcmp(method, "de-rooij-18") == 0) {
    multiply(18);
  } else if (strcmp(method, "de-rooij-9") == 0) {
    multiply(9);
  } else if (strcmp(method, "double-and-add") == 0) {
    multiply(1);
  } else {
    return fail("method must be de-rooij-18, de-rooij-9 or double-and-add\n");
  }
  return 0;
}
