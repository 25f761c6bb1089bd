#include "crypto/modular/constants.h"

#include <stddef.h>

#include "crypto/modular/montgomery.h"
#include "crypto/modular/natural.h"

void constants_inverse(uint32_t* to, const uint32_t* modulus, unsigned words) {
  const uint64_t low = (uint64_t)(words > 1 ? modulus[1] : 0) << 32 | modulus[0];
  uint64_t inverse = montgomery_inverse(modulus[0]);
  inverse *= 2 + low * inverse;
  to[0] = (uint32_t)inverse;
  to[1] = (uint32_t)(inverse >> 32);
}

unsigned constants_reciprocal(uint32_t* to, unsigned shift, const uint32_t* modulus,
                              unsigned bits) {
  if (shift == 0) return 0;
  const unsigned words = shift / 32 + 1;
  uint32_t power[NATURAL_WIDE_WORDS];
  natural_set_power_of_two(power, shift, words + 1);
  natural_divide(power, NULL, power, words, modulus, NATURAL_WORDS_FOR(bits));
  natural_copy(to, power, NATURAL_WORDS_FOR(shift - bits + 2));
  return shift - bits + 2;
}
