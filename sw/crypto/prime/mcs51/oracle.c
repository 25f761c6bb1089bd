// On an 8051 a Montgomery or Barrett constant would take longer than the test itself, and even
// copying counts: so what stays the same stays in the unit.
#include "crypto/prime/oracle.h"

#include "crypto/frugal.h"
#include "drivers/pk.h"

#define BYTES (PRIME_BITS / 8)

enum { CANDIDATE_UNIT, TWO, POWER };

typedef volatile __xdata uint8_t unit_byte;

static device_base pk;
static bool holds_pi;

static void write_constant(device_word* to, const uint32_t* from, unsigned bits) FRUGAL {
  pk_copy(to, from, bits);
}

// Quicker, for a number in external RAM.
static void write(device_word* to, const uint32_t* from) FRUGAL {
  unit_byte* target = (unit_byte*)to;
  const __xdata uint8_t* source = (const __xdata uint8_t*)from;
  for (uint8_t left = BYTES; left != 0; left--) *target++ = *source++;
}

static void set_lengths(unsigned bits, unsigned exponent_bits) FRUGAL {
  pk_set_length(pk, bits);
  pk_set_exponent_length(pk, exponent_bits);
}

void oracle_prepare(device_base unit) {
  static const uint32_t two[PRIME_WORDS] = {2};
  pk = unit;
  if (!pk_has(pk, PK_POWER) || pk_max_length(pk) < PRIME_BITS) modular_abort(ORACLE_MISFIT);
  pk_set_length(pk, PRIME_BITS);
  if (pk_shift(pk) != 0 || pk_reciprocal_shift(pk) != 0) {
    modular_abort("on the 8051 the unit must need no constants, as pk.kato does not");
  }
  write_constant(pk_operand(pk, TWO), two, PRIME_BITS);
}

bool oracle_is_unit(const uint32_t* c) {
  if (!holds_pi) {
    set_lengths(PRIME_PI_BITS, PRIME_LAMBDA_BITS);
    write_constant(pk_modulus(pk, 0), prime_pi, PRIME_PI_BITS);
    write_constant(pk_exponent(pk, 0), prime_lambda, PRIME_LAMBDA_BITS);
    holds_pi = true;
  }
  write(pk_operand(pk, CANDIDATE_UNIT), c);
  pk_start(pk, PK_POWER, POWER, CANDIDATE_UNIT, CANDIDATE_UNIT, 0);
  return oracle_passed();
}

void oracle_start_test(const uint32_t* q) {
  set_lengths(PRIME_BITS, PRIME_BITS);
  holds_pi = false;
  write(pk_modulus(pk, 0), q);
  write(pk_exponent(pk, 0), q);
  *pk_exponent(pk, 0) = q[0] - 1;
  pk_start(pk, PK_POWER, POWER, TWO, TWO, 0);
}

bool oracle_passed(void) {
  while (pk_busy(pk)) {
  }
  if (pk_alarmed(pk)) modular_abort(MODULAR_ALARM);
  if (pk_refused(pk)) modular_abort(ORACLE_MISFIT);
  unit_byte* power = (unit_byte*)pk_operand(pk, POWER);
  if (*power != 1) return false;
  for (uint8_t i = 1; i < BYTES; i++) {
    if (power[i] != 0) return false;
  }
  return true;
}
