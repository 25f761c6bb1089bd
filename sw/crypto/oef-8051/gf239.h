// GF(239)[t]/(t^17 - 2) on the 8051. generator/gf239.py writes the routines, which work on fixed
// addresses in directly addressed RAM. The time of each depends on its operands.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GF239_DEGREE 17

// Coefficients from 0 to 238, that of t^16 first.
typedef uint8_t gf239[GF239_DEGREE];

extern __data gf239 gf239_a, gf239_b, gf239_c;
extern __data gf239 gf239_spare;  // The caller's, except during an inversion.

void gf239_load_a(const uint8_t* source);
void gf239_load_b(const uint8_t* source);
void gf239_store(__idata uint8_t* target);  // From c.
bool gf239_is_zero(void);                   // Of c.

void gf239_add(void);                 // c = a + b
void gf239_subtract(void);            // c = a - b
void gf239_twice(void);               // c = 2a
void gf239_thrice(void);              // c = 3a
void gf239_scale(uint8_t factor);     // c = factor * b
void gf239_multiply(void);            // c = ab
void gf239_square(void);              // c = a^2
uint8_t gf239_multiply_lowest(void);  // The constant term of ab.
void gf239_invert(void);              // c = 1/a, where a is not 0. Overwrites b and spare.

// b = a^(239^n)
void gf239_frobenius_1(void);
void gf239_frobenius_2(void);
void gf239_frobenius_4(void);
void gf239_frobenius_8(void);
