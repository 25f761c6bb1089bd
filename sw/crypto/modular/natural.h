// Natural numbers, as arrays of words with the least significant first. A result may be one of the
// operands unless its function says otherwise. Nothing here takes constant time.
#ifndef CRYPTO_MODULAR_NATURAL_H_
#define CRYPTO_MODULAR_NATURAL_H_

#include <stdbool.h>
#include <stdint.h>

#define NATURAL_WORDS_FOR(bits) (((bits) + 31) / 32)
#define NATURAL_MAX_BITS 2048
#define NATURAL_MAX_WORDS (NATURAL_MAX_BITS / 32)
// Holds a product of two such numbers, and a few words more.
#define NATURAL_WIDE_WORDS (2 * NATURAL_MAX_WORDS + 8)

void natural_set(uint32_t* to, uint32_t value, unsigned words);
void natural_set_power_of_two(uint32_t* to, unsigned exponent, unsigned words);
void natural_copy(uint32_t* to, const uint32_t* from, unsigned words);
bool natural_equals(const uint32_t* a, uint32_t value, unsigned words);
// Negative, zero or positive, as a - b is.
int natural_compare(const uint32_t* a, const uint32_t* b, unsigned words);
unsigned natural_bits(const uint32_t* a, unsigned words);
#define NATURAL_BIT(a, bit) ((a)[(bit) / 32] >> (bit) % 32 & 1)
// a mod 2^bits, in place.
void natural_truncate(uint32_t* a, unsigned bits, unsigned words);

// 4 * words bytes, the most significant first.
void natural_from_bytes(uint32_t* to, const uint8_t* bytes, unsigned words);
void natural_to_bytes(uint8_t* bytes, const uint32_t* from, unsigned words);

// Each of these three gives its carry or borrow.
uint32_t natural_add(uint32_t* to, const uint32_t* a, const uint32_t* b, unsigned words);
uint32_t natural_subtract(uint32_t* to, const uint32_t* a, const uint32_t* b, unsigned words);
// sum += a * factor.
uint32_t natural_multiply_add(uint32_t* sum, const uint32_t* a, uint32_t factor, unsigned words);

// The low `to_words` of from / 2^bits.
void natural_shift_right(uint32_t* to, unsigned to_words, const uint32_t* from, unsigned from_words,
                         unsigned bits);

// `product` has a_words + b_words, and is neither operand. Each has a word at least.
void natural_multiply(uint32_t* product, const uint32_t* a, unsigned a_words, const uint32_t* b,
                      unsigned b_words);

// `quotient` has a_words and `remainder` b_words; either may be null. b is not zero, and neither
// operand has more than NATURAL_WIDE_WORDS.
void natural_divide(uint32_t* quotient, uint32_t* remainder, const uint32_t* a, unsigned a_words,
                    const uint32_t* b, unsigned b_words);

// 1 / a modulo an odd `modulus` above 1. False if they have a common factor.
bool natural_invert(uint32_t* to, const uint32_t* a, const uint32_t* modulus, unsigned words);

#endif  // CRYPTO_MODULAR_NATURAL_H_
