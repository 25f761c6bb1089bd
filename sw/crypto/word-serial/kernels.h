// The loops whose cycles matter, which are in assembly. Each takes a word at least.
#ifndef CRYPTO_WORD_SERIAL_KERNELS_H_
#define CRYPTO_WORD_SERIAL_KERNELS_H_

#include <stdbool.h>
#include <stdint.h>

// (a * b + a multiple of `modulus`) / 2^(32 * words), which is below modulus + b. Gives the bit
// that `sum` has no room for. `sum` is no operand, and `inverse` is -1 / modulus[0].
uint32_t word_serial_rows(uint32_t* sum, const uint32_t* a, const uint32_t* b,
                          const uint32_t* modulus, uint32_t inverse, unsigned words);

// Takes the same cycles either way, in memory without wait states.
void word_serial_copy_or_wait(uint32_t* to, const uint32_t* from, bool copy, unsigned words);

#endif  // CRYPTO_WORD_SERIAL_KERNELS_H_
