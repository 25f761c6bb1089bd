// The two exponentiations of the search for a prime. oracle.c has them in software and on every
// unit, and mcs51/oracle.c on a unit that needs no constants. Numbers have PRIME_WORDS, and on the
// 8051 lie in external RAM.
#ifndef CRYPTO_PRIME_ORACLE_H_
#define CRYPTO_PRIME_ORACLE_H_

#include "crypto/modular/modular.h"
#include "crypto/prime/parameters.h"

// Comes first. If the unit cannot take a modulus, the others call modular_abort with this reason.
void oracle_prepare(device_base unit);
#define ORACLE_MISFIT "the unit cannot exponentiate modulo an arbitrary number of 512 bits"

// Whether c, which is below pi, has no factor in common with it.
bool oracle_is_unit(const uint32_t* c);

// Fermat's test to the base 2, for an odd q of PRIME_BITS. The core is free between the two.
void oracle_start_test(const uint32_t* q);
bool oracle_passed(void);

#endif  // CRYPTO_PRIME_ORACLE_H_
