// The portable multiplication mod n, on a product of words that always takes the same time.
#include "crypto/b163-hardened/hardened.h"
#include "crypto/b163-hardened/mask.h"
#include "crypto/modn.h"

// The ARM7TDMI's multiplier ends early if an operand's top byte is zero, and the compiler chooses
// which operand. So this sets the top bit of both, and then takes away what that has added.
static inline uint64_t steady_product(uint32_t a, uint32_t b) {
  uint32_t raised_a = a | 0x80000000, raised_b = b | 0x80000000;
  uint64_t product = (uint64_t)raised_a * raised_b;
  __asm__("" : "+r"(product));  // Keeps it long: a short one ends early on leading ones too.
  uint64_t surplus = (uint64_t)(raised_b & ~mask_of(a >> 31)) + (a & ~mask_of(b >> 31));
  return product - (surplus << 31);
}

#define LONG_PRODUCT steady_product
#define SHORT_PRODUCT(a, b) ((uint32_t)steady_product(a, b))
#define modn_multiply hardened_multiply
#include "crypto/modn_multiply.c"  // NOLINT(bugprone-suspicious-include)
