#include "crypto/prime/oracle.h"

static device_base chosen_unit;
static modular_ring modulo_pi, modulo_q;
static bool passed;

static void prepare(modular_ring* ring, const uint32_t* modulus) {
  if (!modular_prepare(ring, chosen_unit, modulus, PRIME_WORDS)) modular_abort(ORACLE_MISFIT);
}

static bool power_is_one(const modular_ring* ring, const uint32_t* base, const uint32_t* exponent,
                         unsigned exponent_bits) {
  uint32_t power[PRIME_WORDS];
  modular_power(&(modular_exponentiation){ring, power, base, exponent, exponent_bits});
  return natural_equals(power, 1, PRIME_WORDS);
}

void oracle_prepare(device_base unit) {
  chosen_unit = unit;
  prepare(&modulo_pi, prime_pi);
}

bool oracle_is_unit(const uint32_t* c) {
  return power_is_one(&modulo_pi, c, prime_lambda, PRIME_LAMBDA_BITS);
}

void oracle_start_test(const uint32_t* q) {
  static const uint32_t two[PRIME_WORDS] = {2};
  uint32_t exponent[PRIME_WORDS];
  natural_copy(exponent, q, PRIME_WORDS);
  exponent[0]--;
  prepare(&modulo_q, q);
  passed = power_is_one(&modulo_q, two, exponent, PRIME_BITS);
}

bool oracle_passed(void) { return passed; }
