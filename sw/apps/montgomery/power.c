// One modular power, with or without Montgomery's last subtraction. See docs/leakage-studies.md.
#include <stdlib.h>

#include "apps/common/modular.h"
#include "apps/montgomery/variant.h"
#include "drivers/region.h"

#define WORDS NATURAL_MAX_WORDS
#define BYTES (4 * WORDS)

// Inputs, which the simulator writes by name when execution reaches main.
char variant[NAME_BYTES];
uint8_t modulus[BYTES], base[BYTES], exponent[BYTES];

// Output.
uint8_t power[BYTES];

int main(void) {
  uint32_t m[WORDS], x[WORDS], e[WORDS], result[WORDS] = {0};
  natural_from_bytes(m, modulus, WORDS);
  natural_from_bytes(x, base, WORDS);
  natural_from_bytes(e, exponent, WORDS);
  if (m[0] % 2 == 0 || natural_equals(m, 1, WORDS)) fail("modulus must be odd and at least 3");
  if (natural_compare(x, m, WORDS) >= 0) fail("base must be below modulus");
  word_serial_ring ring;
  word_serial_prepare(&ring, load_variant(variant), m, WORDS);

  REGION_BEGIN(operation);
  word_serial_power(&ring, result, x, e, WORDS);
  REGION_END(operation);
  natural_to_bytes(power, result, WORDS);
  return EXIT_SUCCESS;
}
