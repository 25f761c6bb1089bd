#include "apps/ecdsa-parallel/variants/variants.h"

#include <string.h>

#include "apps/ecdsa-parallel/chip.h"
#include "crypto/b163-hardened/hardened.h"
#include "crypto/modn.h"
#include "drivers/ecc.h"

struct routines {
  void (*invert)(u192 result, const u192 a);
  void (*multiply)(u192 result, const u192 a, const u192 b);
  void (*ladder)(b163_point* result, const b163_point* base, const u192 scalar, unsigned steps);
  void (*add)(b163_point* result, const b163_point* p, const b163_point* q);
};

static const struct routines textbook = {textbook_invert, modn_multiply, textbook_ladder, b163_add};
static const struct routines thumb = {thumb_invert, modn_multiply, thumb_ladder, b163_add};
static const struct routines hardened = {hardened_invert, hardened_multiply, hardened_ladder,
                                         hardened_add};

char variant[12];
const struct routines* chosen_variant;
extern uint32_t m1;

uint32_t hardened_random_word(void) { return chip_random_word(); }

// The built-in LADDER ignores this operand. A sequencer program can take it as its first Z.
void offer_random_coordinates(void) {
  if (chosen_variant != &hardened) return;
  u192 z;
  hardened_draw(z);
  ecc_write(ECC_BASE, ECC_CURVE_A, z, MODN_BITS);
}

static bool is_named(const char* name) { return strncmp(variant, name, sizeof variant) == 0; }

bool choose_variant(void) {
  if (is_named("textbook")) chosen_variant = &textbook;
  if (is_named("thumb")) chosen_variant = &thumb;
  if (is_named("hardened")) chosen_variant = &hardened;
  return chosen_variant != NULL || is_named("paper");
}

bool finish_as_variant(ecdsa_signature* signature, const u192 d, const u192 k, const u192 e) {
  const struct routines* with = chosen_variant;
  u192 k_inverse, d_over_k, e_over_k;
  with->invert(k_inverse, k);
  with->multiply(d_over_k, k_inverse, d);
  with->multiply(e_over_k, k_inverse, e);

  b163_point point;
  if (m1 == 0) {
    chip_finish_ladder(&point);
  } else {
    with->ladder(&point, &b163_generator, k, m1);
    if (m1 < MODN_BITS) {
      // k1 and 2^m1 * k2 differ and add up to k, so the points are neither equal nor opposite.
      b163_point coprocessor_share;
      chip_finish_ladder(&coprocessor_share);
      with->add(&point, &point, &coprocessor_share);
    }
  }
  modn_reduce(signature->r, point.x);

  with->multiply(signature->s, d_over_k, signature->r);
  modn_add(signature->s, signature->s, e_over_k);
  return !u192_is_zero(signature->r) && !u192_is_zero(signature->s);
}
