#include <stdio.h>
#include <stdlib.h>

#include "apps/common/modular.h"
#include "drivers/pk.h"

_Noreturn void fail_on_modulus(const char* name, unsigned bits) {
  printf("the unit cannot multiply modulo %s: ", name);
#ifdef PK_BASE
  if (!pk_has(UNIT, PK_MULTIPLY)) fail("it multiplies no integers; choose another pk.type");
  if (bits <= pk_max_length(UNIT)) fail("its datapath is made for other moduli");
  printf("its MAX_LENGTH is %u, and ", pk_max_length(UNIT));
#endif
  printf("that has %u bits\n", bits);
  exit(EXIT_FAILURE);
}
