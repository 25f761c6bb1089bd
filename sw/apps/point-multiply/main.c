// k G in one command of the coprocessor `ecc`. See docs/coprocessors.md.
#include <stdlib.h>
#include <string.h>

#include "apps/common/inputs.h"
#include "crypto/ec2m/coprocessor.h"
#include "crypto/ecdsa/sign.h"
#include "drivers/intc.h"

// Inputs, which the simulator writes by name when execution reaches main. Numbers are big-endian.
char curve[NAME_BYTES];
char method[NAME_BYTES];
uint8_t k[EC_BYTES];  // 0 draws one, which is then an output.

// Outputs.
uint8_t x[EC_BYTES];
uint8_t y[EC_BYTES];

static bool asked(const char* name) { return strcmp(method, name) == 0; }

static void start(const ec_curve* ec, const ec_point* point, const uint32_t* scalar) {
  if (asked("montgomery")) {
    ec_coprocessor_start_ladder(ECC_BASE, ec, point, scalar, ec->order_bits);
  } else if (asked("double-and-add")) {
    ec_coprocessor_start_double_and_add(ECC_BASE, ec, point, scalar);
  } else if (asked("tau-naf") || (asked("auto") && ec->koblitz)) {
    if (!ec->koblitz) fail("the method tau-naf needs a Koblitz curve, such as K-163");
    ec_coprocessor_start_tau_naf(ECC_BASE, ec, point, scalar);
  } else if (asked("naf") || asked("auto")) {
    ec_coprocessor_start_naf(ECC_BASE, ec, point, scalar);
  } else {
    fail("method must be montgomery, double-and-add, naf, tau-naf or auto");
  }
}

// The config measures it by name.
__attribute__((noinline)) bool multiply(const ec_curve* ec, ec_point* point,
                                        const uint32_t* scalar) {
  start(ec, point, scalar);
  return ec_coprocessor_finish(ECC_BASE, ec, point);
}

int main(void) {
  const ec_curve* ec = load_curve(curve);
  const unsigned words = ec->field->words;
  uint32_t scalar[EC_WORDS];
  if (!load_k_if_given(ec, scalar, k)) {
    ecdsa_draw_scalar(ec, scalar, RANDOM_BASE);
    number_to_bytes(k, sizeof k, scalar, words);
  }

  ec_coprocessor_select(ECC_BASE, ec);
  // The core keeps interrupts disabled: the line only ends its sleep, and needs no handler.
  intc_enable(INTC_BASE, ECC_IRQ);
  ec_point point;
  ec_generator(ec, &point);
  if (!multiply(ec, &point, scalar)) fail_on_refusal();
  number_to_bytes(x, sizeof x, point.x, words);
  number_to_bytes(y, sizeof y, point.y, words);
  return EXIT_SUCCESS;
}
