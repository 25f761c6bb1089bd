// X25519, on the unit `pk` if the chip has one. See docs/public-key.md.
#include <stdlib.h>
#include <string.h>

#include "apps/common/modular.h"
#include "crypto/x25519/x25519.h"
#include "drivers/region.h"

#define WORDS X25519_WORDS
#define BYTES (4 * WORDS)

// Inputs, which the simulator writes by name when execution reaches main. The first two and the
// output are RFC 7748's strings, which are little-endian as the core is.
uint8_t scalar[BYTES], u[BYTES];
uint8_t lambda[BYTES];  // A number; 0 leaves it to the chip.

// Output.
uint8_t result[BYTES];

static modular_ring field;

int main(void) {
  uint32_t key[WORDS], point[WORDS], factor[WORDS], product[WORDS];
  memcpy(key, scalar, BYTES);
  memcpy(point, u, BYTES);
  natural_from_bytes(factor, lambda, WORDS);
  if (natural_compare(factor, x25519_prime, WORDS) >= 0) {
    fail("lambda must be from 1 to 2^255 - 20, or 0 to draw one");
  }
  if (natural_equals(factor, 0, WORDS)) draw_below(factor, x25519_prime, WORDS);
  const bool has_core = x25519_has_core(UNIT);
  if (!has_core && !modular_prepare(&field, UNIT, x25519_prime, WORDS))
    fail_on_modulus("2^255 - 19", 255);

  REGION_BEGIN(operation);
  if (has_core) {
    x25519_on_core(UNIT, product, key, point, factor);
  } else {
    x25519_by_products(&field, product, key, point, factor);
  }
  REGION_END(operation);
  memcpy(result, product, BYTES);
  return EXIT_SUCCESS;
}
