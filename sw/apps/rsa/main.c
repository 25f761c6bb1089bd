// RSA's private operation, on the unit `pk` if the chip has one. See docs/public-key.md.
#include <stdlib.h>

#include "apps/common/modular.h"
#include "crypto/rsa/rsa.h"
#include "drivers/region.h"

#define WORDS NATURAL_MAX_WORDS
#define BYTES (4 * WORDS)

// Inputs, which the simulator writes by name when execution reaches main.
uint8_t p[BYTES], q[BYTES], d[BYTES], message[BYTES];
uint32_t e;
bool crt;
bool verify;  // Whether a signature is checked with e before it is released.

// Outputs.
uint8_t signature[BYTES];
bool p_on_unit, q_on_unit, n_on_unit;

static rsa_key key;

static void load_key(void) {
  static const char* const rules[] = {
      [RSA_BAD_FACTOR] = "p and q must be odd primes",
      [RSA_TOO_LONG] = "n = p * q must have at most 2048 bits",
      [RSA_COMMON_FACTOR] = "p and q must be different primes",
      [RSA_BAD_EXPONENTS] =
          "d must be below n = p * q, and e * d must be 1 modulo p - 1 and q - 1"};
  uint32_t first[WORDS], second[WORDS], exponent[WORDS];
  natural_from_bytes(first, p, WORDS);
  natural_from_bytes(second, q, WORDS);
  natural_from_bytes(exponent, d, WORDS);
  const device_base unit = UNIT;
  const device_base for_factors = crt ? unit : MODULAR_IN_SOFTWARE;
  const device_base for_n = verify || !crt ? unit : MODULAR_IN_SOFTWARE;
  const rsa_key_flaw flaw = rsa_prepare(&key, first, second, exponent, e, for_factors, for_n);
  if (flaw != RSA_GOOD_KEY) fail(rules[flaw]);
}

static void check_fit(void) {
  p_on_unit = key.p.ring.unit != MODULAR_IN_SOFTWARE;
  q_on_unit = key.q.ring.unit != MODULAR_IN_SOFTWARE;
  n_on_unit = key.n.ring.unit != MODULAR_IN_SOFTWARE;
  if (UNIT == MODULAR_IN_SOFTWARE) return;
  if (crt && !p_on_unit && !q_on_unit) fail_on_modulus("p or q", key.p.ring.bits);
  if (!crt && !n_on_unit) fail_on_modulus("n", key.n.ring.bits);
}

int main(void) {
  load_key();
  check_fit();
  uint32_t number[WORDS], result[WORDS];
  natural_from_bytes(number, message, WORDS);
  if (natural_compare(number, key.n.ring.modulus, WORDS) >= 0) {
    fail("message must be below n = p * q");
  }

  REGION_BEGIN(operation);
  if (crt) {
    rsa_private_crt(&key, result, number);
  } else {
    rsa_private(&key, result, number);
  }
  const bool good = !verify || rsa_verify(&key, result, number);
  REGION_END(operation);
  if (!good) fail("the signature does not verify, so it is withheld");
  natural_to_bytes(signature, result, WORDS);
  return EXIT_SUCCESS;
}
