// k G in one command of the coprocessor `ecc`. See docs/coprocessors.md.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypto/ec2m/coprocessor.h"
#include "crypto/ec2m/order.h"
#include "crypto/ecdsa/sign.h"
#include "drivers/intc.h"

#define NUMBER_BYTES (4 * EC_WORDS)

// Inputs, which the simulator writes by name when execution reaches main. Numbers are big-endian.
char curve[32];
char method[32];
uint8_t k[NUMBER_BYTES];  // 0 draws one, which is then an output.

// Outputs.
uint8_t x[NUMBER_BYTES];
uint8_t y[NUMBER_BYTES];

static void require(bool condition, const char* line) {
  if (condition) return;
  puts(line);
  exit(EXIT_FAILURE);
}

static bool asked(const char* name) { return strcmp(method, name) == 0; }

static void start(const ec_curve* ec, const ec_point* point, const uint32_t* scalar) {
  if (asked("montgomery")) {
    ec_coprocessor_start_ladder(ECC_BASE, ec, point, scalar, ec->order_bits);
  } else if (asked("double-and-add")) {
    ec_coprocessor_start_double_and_add(ECC_BASE, ec, point, scalar);
  } else if (asked("tau-naf") || (asked("auto") && ec->koblitz)) {
    require(ec->koblitz, "the method tau-naf needs a Koblitz curve, such as K-163");
    ec_coprocessor_start_tau_naf(ECC_BASE, ec, point, scalar);
  } else {
    require(asked("naf") || asked("auto"),
            "method must be montgomery, double-and-add, naf, tau-naf or auto");
    ec_coprocessor_start_naf(ECC_BASE, ec, point, scalar);
  }
}

// The config measures it by name.
__attribute__((noinline)) bool multiply(const ec_curve* ec, ec_point* point,
                                        const uint32_t* scalar) {
  start(ec, point, scalar);
  return ec_coprocessor_finish(ECC_BASE, ec, point);
}

int main(void) {
  const ec_curve* ec = ec_find_curve(curve);
  require(ec != NULL, "curve must be binary167, " EC_NIST_CURVES);
  const unsigned words = ec->field->words;
  uint32_t scalar[EC_WORDS];
  const bool fits = number_from_bytes(scalar, words, k, sizeof k);
  if (fits && number_is_zero(scalar, words)) {
    ecdsa_draw_scalar(ec, scalar, RANDOM_BASE);
    number_to_bytes(k, sizeof k, scalar, words);
  }
  require(fits && order_in_range(ec, scalar),
          "k must be from 1 to n - 1, where n is the curve's order, or 0 to draw one");

  ec_coprocessor_select(ECC_BASE, ec);
  // The core keeps interrupts disabled: the line only ends its sleep, and needs no handler.
  intc_enable(INTC_BASE, ECC_IRQ);
  ec_point point;
  ec_generator(ec, &point);
  require(multiply(ec, &point, scalar), "the coprocessor refused this curve: its warning says why");
  number_to_bytes(x, sizeof x, point.x, words);
  number_to_bytes(y, sizeof y, point.y, words);
  return EXIT_SUCCESS;
}
