#include "apps/common/inputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypto/ec2m/order.h"

// printf would be most of point-multiply's image, and SDCC has no fputs.
static void print(const char* text) {
  while (*text != '\0') putchar(*text++);
}

_Noreturn void fail(const char* line) {
  puts(line);
  exit(EXIT_FAILURE);
}

_Noreturn void fail_on_scalar(const ec_curve* curve, const char* rule) FRUGAL {
  static const char digits[] = "0123456789abcdef";
  SCRATCH uint8_t order[EC_BYTES];
  const unsigned length = (curve->order_bits + 7) / 8;
  number_to_bytes(order, length, curve->order, curve->field->words);
  print(rule);
  print(", where ");
  print(curve->name);
  print(" has n = 0x");
  for (unsigned i = 0; i < length; i++) {
    putchar(digits[order[i] >> 4]);
    putchar(digits[order[i] & 15]);
  }
  fail("");
}

_Noreturn void fail_on_refusal(void) {
  fail("the coprocessor refused this curve: its warning says why");
}

const ec_curve* load_curve(const char* name) {
  const ec_curve* curve = ec_find_curve(name);
  if (curve == NULL) fail("curve must be " EC_CURVE_NAMES);
  return curve;
}

void load_number(const ec_curve* curve, uint32_t* number, const uint8_t* bytes) {
  if (!number_from_bytes(number, curve->field->words, bytes, EC_BYTES)) {
    memset(number, 0xff, EC_BYTES);
  }
}

bool load_k_if_given(const ec_curve* curve, uint32_t* scalar, const uint8_t* bytes) FRUGAL {
  load_number(curve, scalar, bytes);
  if (order_in_range(curve, scalar)) return true;
  if (!number_is_zero(scalar, curve->field->words)) {
    fail_on_scalar(curve, "k must be from 1 to n - 1, or 0 to draw one");
  }
  return false;
}
