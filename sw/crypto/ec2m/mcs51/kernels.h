// The 8051's assembly, which knows nothing of the library's structures.
#ifndef CRYPTO_EC2M_MCS51_KERNELS_H_
#define CRYPTO_EC2M_MCS51_KERNELS_H_

#include <stdint.h>

// Set these before a call. The numbers may be in any memory but __pdata, and may overlap.
extern uint32_t* kernel_result;
extern const uint32_t* kernel_a;
extern const uint32_t* kernel_b;
extern const uint32_t* kernel_modulus;  // n, or the field's low terms.
extern unsigned kernel_bits;            // Those of n, or the field's degree.
extern uint8_t kernel_words;            // Of each number.

// `bytes`, at most 72, must hold 8n.
void kernel_order_add(uint8_t bytes);
void kernel_order_multiply(uint8_t bytes);
void kernel_order_invert(uint8_t bytes);
// Subtracts n from a while it can, but at most `times` times, which must not be 0.
void kernel_order_reduce(uint8_t bytes, uint8_t times);

// The field's low terms must be below x^96, and its words leave three bits spare.
void kernel_gf2m_multiply(void);
void kernel_gf2m_square(void);

#endif  // CRYPTO_EC2M_MCS51_KERNELS_H_
