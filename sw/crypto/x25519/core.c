#include "crypto/modular/unit.h"
#include "crypto/x25519/x25519.h"
#include "drivers/pk.h"

#define BITS (32 * X25519_WORDS)

enum { U, LAMBDA, RESULT };

bool x25519_has_core(device_base unit) {
  return unit != MODULAR_IN_SOFTWARE && pk_has(unit, PK_COMMAND_OPERATION_X25519);
}

void x25519_on_core(device_base unit, uint32_t* result, const uint32_t* scalar, const uint32_t* u,
                    const uint32_t* lambda) {
  pk_copy(pk_exponent(unit, 0), scalar, BITS);
  pk_copy(pk_operand(unit, U), u, BITS);
  pk_copy(pk_operand(unit, LAMBDA), lambda, BITS);
  pk_start(unit, PK_COMMAND_OPERATION_X25519, RESULT, U, LAMBDA, 0);
  unit_wait(unit);
  pk_copy(result, pk_operand(unit, RESULT), BITS);
}
