// The Montgomery ladder with its points swapped by masks, so that each step uses the same
// addresses.
#include "crypto/b163-hardened/field.h"
#include "crypto/b163-hardened/hardened.h"
#include "crypto/b163-hardened/mask.h"
#include "crypto/b163_ladder_step.h"

__attribute__((noinline)) static void swap_bits(ladder_point* p, ladder_point* q, uint32_t mask) {
  swap_masked(p->x, q->x, mask);
  swap_masked(p->z, q->z, mask);
}

// Swaps p and q if that bit is set. A mask of all ones draws far more current than one of zeros. So
// this swaps half of the bits, at random, and then either the others or the same again. A turn by
// 16 bits makes the one mask of the other.
//
// Inlined, it would leave the bit in a register that every field routine saves and restores.
__attribute__((noinline)) static void swap_if(ladder_point* p, ladder_point* q, const u192 bits,
                                              unsigned index) {
  uint32_t half = hardened_random_word() & 0xffff;
  uint32_t mask = half | ~half << 16;
  swap_bits(p, q, mask);
  unsigned turn = 16 * u192_bit(bits, index);
  swap_bits(p, q, mask >> turn | mask << (-turn & 31));
}

// The formulas of b163_ladder_end.h, with the two special cases mended afterwards.
static void make_affine(b163_point* result, const ladder_point* low, const ladder_point* high,
                        const b163_point* base) {
  gf163 both_z, inverse, x_z0, x, y, term;
  gf163_multiply(both_z, low->z, high->z);
  gf163_multiply(inverse, both_z, base->x);
  gf163_invert(inverse, inverse);
  gf163_multiply(x_z0, base->x, high->z);
  gf163_multiply(x, low->x, x_z0);
  gf163_multiply(x, x, inverse);

  gf163_multiply(y, base->x, low->z);
  gf163_add(y, y, low->x);
  gf163_add(term, high->x, x_z0);
  gf163_multiply(y, y, term);
  gf163_square(term, base->x);
  gf163_add(term, term, base->y);
  gf163_multiply(term, term, both_z);
  gf163_add(y, y, term);
  gf163_multiply(y, y, inverse);
  gf163_add(term, base->x, x);
  gf163_multiply(y, y, term);
  gf163_add(y, y, base->y);

  uint32_t is_minus_base = mask_of(gf163_is_zero(high->z));
  gf163_add(term, base->x, base->y);
  copy_masked(x, base->x, is_minus_base);
  copy_masked(y, term, is_minus_base);
  gf163_copy(result->x, x);
  gf163_copy(result->y, y);
  result->infinity = gf163_is_zero(low->z);
}

void hardened_ladder(b163_point* result, const b163_point* base, const u192 scalar,
                     unsigned steps) {
  // Infinity and the base, each with a random factor, so that nobody can predict a step's values.
  ladder_point low = {.z = {0}}, high;
  hardened_draw(low.x);
  hardened_draw(high.z);
  gf163_multiply(high.x, high.z, base->x);

  // A zero bit doubles `low`. For a one, the points change places.
  u192 bits, changes;
  u192_split(bits, changes, scalar, steps);
  u192_copy(changes, bits);
  u192_halve(changes);
  for (unsigned i = 0; i < U192_WORDS; i++) changes[i] ^= bits[i];

  for (unsigned i = steps; i > 0; i--) {
    swap_if(&low, &high, changes, i - 1);
    ladder_step(&high, &low, base->x);
  }
  swap_if(&low, &high, bits, 0);
  make_affine(result, &low, &high, base);
}
