// The fields that the paper's Table 1 sets beside GF(239^17). A script writes binary_a and
// binary_b, highest byte first, calls a multiplication by name, and reads binary_c.
#include <stdint.h>

__data uint8_t binary_a[17], binary_b[17], binary_c[17];
__data uint8_t binary_upper[17];  // Of the product before its reduction.

// GF(2)[t]/(t^135 + t^11 + 1)
void gf2_135_shift_and_add(void);
void gf2_135_comb(void);

// GF(2^8)[t]/(t^17 + t^3 + 1), over GF(2)[u]/(u^8 + u^4 + u^3 + u^2 + 1). Overwrites its operands.
void gf256_17_multiply(void);

int main(void) { return 0; }
