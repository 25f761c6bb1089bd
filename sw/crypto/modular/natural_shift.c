#include "crypto/modular/natural.h"

void natural_shift_right(uint32_t* to, unsigned to_words, const uint32_t* from, unsigned from_words,
                         unsigned bits) {
  const unsigned within = bits % 32;
  unsigned next = bits / 32;
  uint32_t low = next < from_words ? from[next] : 0;
  while (to_words-- > 0) {
    const uint32_t high = ++next < from_words ? from[next] : 0;
    *to++ = low >> within | high << 1 << (31 - within);
    low = high;
  }
}
