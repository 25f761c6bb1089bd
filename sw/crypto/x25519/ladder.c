#include "crypto/x25519/x25519.h"

#define WORDS X25519_WORDS
#define BITS 255

typedef uint32_t element[WORDS];
typedef struct {
  element x, z;
} point;

const uint32_t x25519_prime[WORDS] = {0xffffffed, 0xffffffff, 0xffffffff, 0xffffffff,
                                      0xffffffff, 0xffffffff, 0xffffffff, 0x7fffffff};

static void swap_if(uint32_t condition, point* a, point* b) {
  const uint32_t mask = 0 - condition;
  for (unsigned i = 0; i < WORDS; i++) {
    const uint32_t x = (a->x[i] ^ b->x[i]) & mask, z = (a->z[i] ^ b->z[i]) & mask;
    a->x[i] ^= x;
    b->x[i] ^= x;
    a->z[i] ^= z;
    b->z[i] ^= z;
  }
}

// (low, high) becomes (2 low, low + high), where high - low has the coordinate u. The names are the
// RFC's.
static void step(const modular_ring* field, point* low, point* high, const element u,
                 const element a24) {
  element a, b, c, d, e;
  modular_add(field, a, low->x, low->z);
  modular_subtract(field, b, low->x, low->z);
  modular_add(field, c, high->x, high->z);
  modular_subtract(field, d, high->x, high->z);
  modular_multiply(field, d, d, a);
  modular_multiply(field, c, c, b);
  modular_add(field, high->x, d, c);
  modular_multiply(field, high->x, high->x, high->x);
  modular_subtract(field, high->z, d, c);
  modular_multiply(field, high->z, high->z, high->z);
  modular_multiply(field, high->z, high->z, u);

  modular_multiply(field, a, a, a);
  modular_multiply(field, b, b, b);
  modular_multiply(field, low->x, a, b);
  modular_subtract(field, e, a, b);
  modular_multiply(field, low->z, e, a24);
  modular_add(field, low->z, low->z, a);
  modular_multiply(field, low->z, low->z, e);
}

static void enter_coordinate(const modular_ring* field, element to, const element u) {
  natural_copy(to, u, WORDS);
  natural_truncate(to, BITS, WORDS);
  if (natural_compare(to, x25519_prime, WORDS) >= 0) natural_subtract(to, to, x25519_prime, WORDS);
  modular_enter(field, to, to);
}

// x * z^(p - 2), which is 0 for the point at infinity.
static void leave_coordinate(const modular_ring* field, element to, const point* from) {
  element exponent, z;
  natural_copy(exponent, x25519_prime, WORDS);
  exponent[0] -= 2;
  modular_leave(field, z, from->z);
  modular_power(&(modular_exponentiation){field, z, z, exponent, BITS});
  modular_multiply(field, to, from->x, z);
}

void x25519_by_products(const modular_ring* field, uint32_t* result, const uint32_t* scalar,
                        const uint32_t* u, const uint32_t* lambda) {
  element clamped, base, a24 = {121665};
  natural_copy(clamped, scalar, WORDS);
  clamped[0] &= ~(uint32_t)7;
  clamped[WORDS - 1] |= (uint32_t)1 << 30;
  enter_coordinate(field, base, u);
  modular_enter(field, a24, a24);

  point low = {0}, high;
  natural_copy(low.x, lambda, WORDS);
  natural_copy(high.z, lambda, WORDS);
  modular_multiply(field, high.x, base, lambda);
  uint32_t swapped = 0;
  for (unsigned bit = BITS; bit-- > 0;) {
    swap_if(swapped ^ NATURAL_BIT(clamped, bit), &low, &high);
    swapped = NATURAL_BIT(clamped, bit);
    step(field, &low, &high, base, a24);
  }
  // The last bit is 0, so nothing is left swapped.
  leave_coordinate(field, result, &low);
}
