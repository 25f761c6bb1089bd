// Knuth's Algorithm D.
#include <stddef.h>

#include "crypto/modular/natural.h"

// `to` has one word more.
static void scale(uint32_t* to, const uint32_t* from, unsigned bits, unsigned words) {
  natural_set(to, 0, words);
  to[words] = natural_multiply_add(to, from, (uint32_t)1 << bits, words);
}

// Takes the greatest multiple of `divisor`, whose top bit is set, from the words + 1 of `rest`.
static uint32_t next_digit(uint32_t* rest, const uint32_t* divisor, const uint32_t* negated,
                           unsigned words) {
  const uint32_t top = divisor[words - 1];
  const uint64_t leading = (uint64_t)rest[words] << 32 | rest[words - 1];
  // At most 2 too large.
  uint32_t digit = rest[words] >= top ? UINT32_MAX : (uint32_t)(leading / top);
  rest[words] += natural_multiply_add(rest, negated, digit, words) - digit;
  for (; rest[words] != 0; digit--) rest[words] += natural_add(rest, rest, divisor, words);
  return digit;
}

void natural_divide(uint32_t* quotient, uint32_t* remainder, const uint32_t* a, unsigned a_words,
                    const uint32_t* b, unsigned b_words) {
  const unsigned bits = natural_bits(b, b_words), words = NATURAL_WORDS_FOR(bits);
  const unsigned spare = 32 * words - bits;
  uint32_t rest[NATURAL_WIDE_WORDS + 1], divisor[NATURAL_WIDE_WORDS + 1];
  uint32_t negated[NATURAL_WIDE_WORDS];
  scale(rest, a, spare, a_words);
  scale(divisor, b, spare, words);
  natural_set(negated, 0, words);
  natural_subtract(negated, negated, divisor, words);

  if (quotient != NULL) natural_set(quotient, 0, a_words);
  for (unsigned top = a_words; top >= words && top > 0; top--) {
    const uint32_t digit = next_digit(rest + top - words, divisor, negated, words);
    if (quotient != NULL) quotient[top - words] = digit;
  }
  if (remainder != NULL) natural_shift_right(remainder, b_words, rest, a_words + 1, spare);
}
