// Powers by square-and-multiply, on Montgomery's product a word at a time, as in Figure 1 of Hachez
// and Quisquater. The variants differ in what becomes of the product's last subtraction.
#ifndef CRYPTO_WORD_SERIAL_WORD_SERIAL_H_
#define CRYPTO_WORD_SERIAL_WORD_SERIAL_H_

#include "crypto/modular/natural.h"

#define WORD_SERIAL_MAX_WORDS (NATURAL_MAX_WORDS + 2)

typedef enum {
  WORD_SERIAL_BRANCH,    // Subtracts if it must.
  WORD_SERIAL_PADDED,    // Always subtracts, then copies the difference or waits as long.
  WORD_SERIAL_ONE_WORD,  // Never subtracts: a word more keeps each product below twice the modulus.
  WORD_SERIAL_TWO_WORDS,  // The same by Walter's bound.
  WORD_SERIAL_VARIANTS
} word_serial_variant;

typedef struct {
  word_serial_variant variant;
  unsigned plain_words;  // Of the modulus.
  unsigned words;        // Of a residue, which is x * R for R = 2^(32 * words).
  uint32_t inverse;
  uint32_t modulus[WORD_SERIAL_MAX_WORDS];
  uint32_t entry[WORD_SERIAL_MAX_WORDS];  // R^2 mod modulus.
} word_serial_ring;

// `modulus` is odd and at least 3.
void word_serial_prepare(word_serial_ring* ring, word_serial_variant variant,
                         const uint32_t* modulus, unsigned words);

// a * b / R, where `to` is neither operand. Leading zeros in the words of b save time; those of a
// do not.
void word_serial_multiply(const word_serial_ring* ring, uint32_t* to, const uint32_t* a,
                          const uint32_t* b);

// base^exponent, for a base below the modulus. It and the result have `plain_words`.
void word_serial_power(const word_serial_ring* ring, uint32_t* result, const uint32_t* base,
                       const uint32_t* exponent, unsigned exponent_words);

#endif  // CRYPTO_WORD_SERIAL_WORD_SERIAL_H_
