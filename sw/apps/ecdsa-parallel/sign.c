#include "apps/ecdsa-parallel/sign.h"

#include "apps/ecdsa-parallel/chip.h"
#include "crypto/modn.h"
#ifdef WITH_VARIANTS
#include "apps/ecdsa-parallel/variants/variants.h"
#endif

// The simulator times this function by its symbol, so it must be neither inlined nor cloned.
#if defined(__GNUC__) && !defined(__clang__)
#define TIMED_REGION __attribute__((noinline, noclone))
#elif defined(__GNUC__)
#define TIMED_REGION __attribute__((noinline))
#else
#define TIMED_REGION
#endif

TIMED_REGION bool sign(ecdsa_signature* signature, const u192 d, const u192 k, const u192 e,
                       const nonce_split* split) {
  unsigned m1 = split->m1;
  unsigned m2 = MODN_BITS - m1;
  u192 k1, k2;
  u192_split(k1, k2, k, m1);
  if (m2 > 0) chip_start_ladder(&split->q, k2, m2);
#ifdef WITH_VARIANTS  // Only now, so that the choice does not delay the coprocessor.
  if (__builtin_expect(chosen_variant != NULL, 0)) return finish_as_variant(signature, d, k, e);
#endif

  // Steps 3 to 5. Writing s as e/k + (d/k) * r leaves only one product to wait for r.
  u192 k_inverse, d_over_k, e_over_k;
  modn_invert(k_inverse, k);
  modn_multiply(d_over_k, k_inverse, d);
  modn_multiply(e_over_k, k_inverse, e);

  // Steps 6 and 7: point = k * G.
  b163_point point;
  if (m1 == 0) {
    chip_finish_ladder(&point);
  } else {
    b163_ladder(&point, &b163_generator, k1, m1);
    if (m2 > 0) {
      b163_point coprocessor_share;
      chip_finish_ladder(&coprocessor_share);
      b163_add(&point, &point, &coprocessor_share);
    }
  }
  modn_reduce(signature->r, point.x);  // The point is finite because 0 < k < n.

  // Step 8.
  modn_multiply(signature->s, d_over_k, signature->r);
  modn_add(signature->s, signature->s, e_over_k);
  return !u192_is_zero(signature->r) && !u192_is_zero(signature->s);
}
