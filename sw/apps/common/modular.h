// What the applications on crypto/modular have in common. A bad input, or a unit that does not fit,
// ends the run with a line that says why, and exit code 1.
#ifndef APPS_COMMON_MODULAR_H_
#define APPS_COMMON_MODULAR_H_

#include "crypto/modular/modular.h"

#ifdef PK_BASE
#define UNIT PK_BASE
#else
#define UNIT MODULAR_IN_SOFTWARE
#endif

#define NAME_BYTES 32

_Noreturn void fail(const char* line);
// Says why the unit does not multiply modulo `name`, which has so many bits.
_Noreturn void fail_on_modulus(const char* name, unsigned bits);

// Uniform from 1 to bound - 1, from the random source.
void draw_below(uint32_t* to, const uint32_t* bound, unsigned words);

#endif  // APPS_COMMON_MODULAR_H_
