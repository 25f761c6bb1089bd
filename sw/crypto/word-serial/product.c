#include <stddef.h>

#include "crypto/modular/montgomery.h"
#include "crypto/word-serial/kernels.h"
#include "crypto/word-serial/word_serial.h"

void word_serial_prepare(word_serial_ring* ring, word_serial_variant variant,
                         const uint32_t* modulus, unsigned words) {
  static const unsigned extra_words[WORD_SERIAL_VARIANTS] = {[WORD_SERIAL_ONE_WORD] = 1,
                                                             [WORD_SERIAL_TWO_WORDS] = 2};
  ring->variant = variant;
  ring->plain_words = NATURAL_WORDS_FOR(natural_bits(modulus, words));
  ring->words = ring->plain_words + extra_words[variant];
  ring->inverse = montgomery_inverse(modulus[0]);
  natural_set(ring->modulus, 0, ring->words);
  natural_copy(ring->modulus, modulus, ring->plain_words);

  uint32_t square[2 * WORD_SERIAL_MAX_WORDS + 1];
  natural_set_power_of_two(square, 64 * ring->words, 2 * ring->words + 1);
  natural_divide(NULL, ring->entry, square, 2 * ring->words + 1, ring->modulus, ring->words);
}

void word_serial_multiply(const word_serial_ring* ring, uint32_t* to, const uint32_t* a,
                          const uint32_t* b) {
  const unsigned words = ring->words;
  const uint32_t top_bit = word_serial_rows(to, a, b, ring->modulus, ring->inverse, words);
  if (ring->variant == WORD_SERIAL_BRANCH) {
    // The comparison comes first, so that every subtraction adds the same time.
    if (natural_compare(to, ring->modulus, words) >= 0 || top_bit) {
      natural_subtract(to, to, ring->modulus, words);
    }
  } else if (ring->variant == WORD_SERIAL_PADDED) {
    uint32_t difference[NATURAL_MAX_WORDS];
    const uint32_t borrow = natural_subtract(difference, to, ring->modulus, words);
    word_serial_copy_or_wait(to, difference, borrow == top_bit, words);
  }
}
