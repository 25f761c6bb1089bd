// Generates a prime of 512 bits, on the unit `pk` if the chip has one. See docs/public-key.md.
#include <stdlib.h>

#include "apps/common/modular.h"
#include "crypto/prime/search.h"
#include "drivers/region.h"

// The input, which the simulator writes by name when execution reaches main.
uint8_t start[PRIME_BITS / 8];  // Where the search for a unit begins; 0 leaves it to the chip.

// Outputs.
uint8_t prime[PRIME_BITS / 8];
uint32_t unit_tries, tests;

int main(void) {
  uint32_t c[PRIME_WORDS], found[PRIME_WORDS];
  natural_from_bytes(c, start, PRIME_WORDS);
  if (natural_compare(c, prime_pi, PRIME_WORDS) >= 0) {
    fail("start must be below 1729 times the product of the odd primes to 373, or 0 to draw one");
  }
  if (natural_equals(c, 0, PRIME_WORDS)) draw_below(c, prime_pi, PRIME_WORDS);
  oracle_prepare(UNIT);

  REGION_BEGIN(operation);
  unit_tries = prime_find_unit(c);
  tests = prime_search(found, c);
  REGION_END(operation);
  natural_to_bytes(prime, found, PRIME_WORDS);
  return EXIT_SUCCESS;
}
