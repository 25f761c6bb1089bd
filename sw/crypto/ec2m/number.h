// Unsigned integers as arrays of `words` words, the least significant first. A result may be the
// same array as an operand unless its declaration says otherwise.
#ifndef CRYPTO_EC2M_NUMBER_H_
#define CRYPTO_EC2M_NUMBER_H_

#include <stdbool.h>
#include <stdint.h>

// Enough for every field element, scalar and string of digits up to 571 bits.
#define EC_WORDS 18
#define EC_BYTES (4 * EC_WORDS)

void number_clear(uint32_t* result, unsigned words);
void number_copy(uint32_t* result, const uint32_t* a, unsigned words);
bool number_is_zero(const uint32_t* a, unsigned words);
// Below, at or above zero as a is below, at or above b.
int number_compare(const uint32_t* a, const uint32_t* b, unsigned words);
bool number_bit(const uint32_t* a, unsigned index);
// The place of the highest set bit, plus one.
unsigned number_bits(const uint32_t* a, unsigned words);

// These give the carry and the borrow.
uint32_t number_add(uint32_t* result, const uint32_t* a, const uint32_t* b, unsigned words);
uint32_t number_subtract(uint32_t* result, const uint32_t* a, const uint32_t* b, unsigned words);
// By any number of places.
void number_shift_right(uint32_t* result, const uint32_t* a, unsigned places, unsigned words);
// `product` has a_words + b_words words, and overlaps neither factor.
void number_multiply(uint32_t* product, const uint32_t* a, unsigned a_words, const uint32_t* b,
                     unsigned b_words);

// From and to `length` big-endian bytes, which must not overlap the number. number_from_bytes says
// whether the value fits. number_to_bytes pads with zeros, or drops what does not fit.
bool number_from_bytes(uint32_t* result, unsigned words, const uint8_t* bytes, unsigned length);
void number_to_bytes(uint8_t* bytes, unsigned length, const uint32_t* a, unsigned words);

#endif  // CRYPTO_EC2M_NUMBER_H_
