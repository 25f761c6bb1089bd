#include "crypto/prime/search.h"

#include "crypto/frugal.h"
#include "drivers/region.h"

// pi - 1 is a unit, so c never reaches pi.
unsigned prime_find_unit(uint32_t* c) {
  unsigned tries = 1;
  for (; !oracle_is_unit(c); tries++) {
    for (uint32_t* word = c; ++*word == 0;) word++;
  }
  return tries;
}

static void make_candidate(uint32_t* q, const uint32_t* c) {
  natural_add(q, c, prime_offsets[c[0] % 2], PRIME_WORDS);
}

static void double_unit(uint32_t* c) {
  natural_add(c, c, c, PRIME_WORDS);
  if (natural_compare(c, prime_pi, PRIME_WORDS) >= 0) natural_subtract(c, c, prime_pi, PRIME_WORDS);
}

unsigned prime_search(uint32_t* prime, uint32_t* c) {
  uint32_t candidates[2][PRIME_WORDS];
  unsigned tests = 0;
  make_candidate(candidates[0], c);
  for (bool passed = false; !passed; tests++) {
    REGION_BEGIN(test);
    oracle_start_test(candidates[tests % 2]);
    // The next is made while the unit works on this one.
    double_unit(c);
    make_candidate(candidates[(tests + 1) % 2], c);
    passed = oracle_passed();
    REGION_END(test);
  }
  natural_copy(prime, candidates[(tests - 1) % 2], PRIME_WORDS);
  return tests;
}
