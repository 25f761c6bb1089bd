#include "crypto/word-serial/word_serial.h"

typedef uint32_t residue[WORD_SERIAL_MAX_WORDS];

// Products go to and fro between two buffers, so that none is copied.
typedef struct {
  uint32_t* value;
  uint32_t* spare;
} accumulator;

// The factor is the operand that cannot change the multiplier's time. As the other, a short base
// would speed up each of its products, in every variant.
static void accumulate(const word_serial_ring* ring, accumulator* power, const uint32_t* factor) {
  word_serial_multiply(ring, power->spare, factor, power->value);
  *power = (accumulator){power->spare, power->value};
}

void word_serial_power(const word_serial_ring* ring, uint32_t* result, const uint32_t* base,
                       const uint32_t* exponent, unsigned exponent_words) {
  static const residue one = {1};
  const unsigned bits = natural_bits(exponent, exponent_words);
  if (bits == 0) {
    natural_set(result, 1, ring->plain_words);
    return;
  }

  residue entered, first, second;
  natural_set(first, 0, ring->words);
  natural_copy(first, base, ring->plain_words);
  word_serial_multiply(ring, entered, first, ring->entry);
  natural_copy(first, entered, ring->words);

  accumulator power = {first, second};
  for (unsigned bit = bits - 1; bit-- > 0;) {
    accumulate(ring, &power, power.value);
    if (NATURAL_BIT(exponent, bit)) accumulate(ring, &power, entered);
  }
  accumulate(ring, &power, one);
  natural_copy(result, power.value, ring->plain_words);

  // With no subtraction, a modulus with a square factor can stand for 0, as 9 does for 3^2.
  if (natural_compare(result, ring->modulus, ring->plain_words) == 0) {
    natural_set(result, 0, ring->plain_words);
  }
}
