// Joye, Paillier and Vaudenay, "Efficient Generation of Prime Numbers": candidates that have no
// small factor by construction. Numbers have PRIME_WORDS, and oracle_prepare comes first.
#ifndef CRYPTO_PRIME_SEARCH_H_
#define CRYPTO_PRIME_SEARCH_H_

#include "crypto/prime/oracle.h"

// Their Figure 4: steps c, which is below pi, up to the next unit. Gives how many it tried.
unsigned prime_find_unit(uint32_t* c);

// Their Figure 6: from the unit c, which it overwrites, to a probable prime. Gives how many tests
// that took, each in the region `test`.
unsigned prime_search(uint32_t* prime, uint32_t* c);

#endif  // CRYPTO_PRIME_SEARCH_H_
