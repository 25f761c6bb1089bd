// Multiplication by two Montgomery products with R = 2^192, the second of which cancels the 1/R of
// both. A signature has too few products to gain from keeping numbers in Montgomery form.
#include "crypto/modn.h"
#include "crypto/unroll.h"

// b163-hardened/ has its own.
#ifndef LONG_PRODUCT
#define LONG_PRODUCT(a, b) ((uint64_t)(a) * (b))
#define SHORT_PRODUCT(a, b) ((a) * (b))
#endif

static const uint32_t minus_n_inverse = 0x919f7105;  // -1/n mod 2^32
static const u192 r_squared = {0x9aa88652, 0xb60b416a, 0x775f73cf,
                               0x9c552cfe, 0x3488be6c, 0x00000000};

// result = a * b / R mod n.
static void montgomery_product(u192 result, const u192 a, const u192 b) {
  // Each round keeps sum < 2n, as (2n + 2 * (2^32 - 1) * n) / 2^32 = 2n. So the two last carries
  // add up to less than 16 and no seventh word is needed.
  u192 sum = {0};
  for (unsigned i = 0; i < U192_WORDS; i++) {
    // Adding quotient * n clears the lowest word, which is then dropped.
    uint32_t quotient = SHORT_PRODUCT(sum[0] + SHORT_PRODUCT(a[i], b[0]), minus_n_inverse);
    uint32_t product_carry = 0, total_carry = 0;
    UNROLLED
    for (unsigned j = 0; j < U192_WORDS; j++) {
      // Neither overflows: (2^32 - 1)^2 + 2 * (2^32 - 1) = 2^64 - 1.
      uint64_t product = LONG_PRODUCT(a[i], b[j]) + sum[j] + product_carry;
      uint64_t total = LONG_PRODUCT(quotient, modn_n[j]) + (uint32_t)product + total_carry;
      product_carry = (uint32_t)(product >> 32);
      total_carry = (uint32_t)(total >> 32);
      if (j > 0) sum[j - 1] = (uint32_t)total;
    }
    sum[U192_WORDS - 1] = product_carry + total_carry;
  }
  modn_reduce(result, sum);
}

void modn_multiply(u192 result, const u192 a, const u192 b) {
  montgomery_product(result, a, b);
  montgomery_product(result, result, r_squared);
}
