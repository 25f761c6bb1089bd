// Knezevic, "Efficient Hardware Implementations of Cryptographic Primitives", section 2.5: moduli
// with half of their bits fixed, from which Barrett's or Montgomery's constant can be read off.
// Never take a factor of an RSA modulus from these sets: Coppersmith's method would find it.
#ifndef CRYPTO_NO_PRECOMPUTATION_SPECIAL_H_
#define CRYPTO_NO_PRECOMPUTATION_SPECIAL_H_

#include "crypto/modular/natural.h"

// Every number here has so many words.
#define SPECIAL_WORDS (NATURAL_MAX_WORDS + 1)

// For d digits in radix r, with k = ceil(d / 2). The thesis has k = ceil((d - 1) / 2), which gives
// wrong products for an odd d.
typedef enum {
  SPECIAL_S6,  // r^(d - 1) + a number of half that length
  SPECIAL_S7,  // r^d - a number of half that length
  SPECIAL_S8,  // a multiple of r^k, plus 1
  SPECIAL_S9,  // a multiple of r^k, minus 1
} special_set;

typedef struct {
  special_set set;
  unsigned digit_bits, digits;
  unsigned words;  // Enough for 4 r^d.
  uint32_t value[SPECIAL_WORDS];
} special_modulus;

// False if `value` is not in the set. It is above 1, and digit_bits divides 32.
bool special_choose(special_modulus* m, special_set set, const uint32_t* value,
                    unsigned digit_bits);

// Barrett's reciprocal for S6 and S7, and -1 / modulus mod r^d for S8 and S9.
void special_read_constant(const special_modulus* m, uint32_t* constant);
// The same, as it is computed for any other modulus.
void special_compute_constant(const special_modulus* m, uint32_t* constant);

// a * b for S6 and S7 (Algorithm 10), and a * b / r^d for S8 and S9 (Algorithm 11). Gives how many
// times it subtracted the modulus.
unsigned special_multiply(const special_modulus* m, const uint32_t* constant, uint32_t* to,
                          const uint32_t* a, const uint32_t* b);

#endif  // CRYPTO_NO_PRECOMPUTATION_SPECIAL_H_
