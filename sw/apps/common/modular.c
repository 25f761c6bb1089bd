#include "apps/common/modular.h"

#include <stdio.h>
#include <stdlib.h>

#include "crypto/frugal.h"
#include "drivers/random.h"

_Noreturn void fail(const char* line) {
  puts(line);
  exit(EXIT_FAILURE);
}

_Noreturn void modular_abort(const char* reason) { fail(reason); }

void draw_below(uint32_t* to, const uint32_t* bound, unsigned words) {
  const unsigned bits = natural_bits(bound, words);
  do {
    for (unsigned i = 0; i < words; i++) to[i] = random_word(RANDOM_BASE);
    natural_truncate(to, bits, words);
  } while (natural_equals(to, 0, words) || natural_compare(to, bound, words) >= 0);
}
