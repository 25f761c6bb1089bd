// Algorithm 3 of Aravamuthan and Rao: the ladder with one piece of code for a one bit and another
// for a zero. Like b163_ladder, it starts from (infinity, P).
#include "apps/ecdsa-parallel/variants/variants.h"
#include "crypto/b163_ladder_end.h"
#include "crypto/b163_ladder_step.h"

// Flattened, or both pieces would be calls of one function, which is Algorithm 3.1.
__attribute__((flatten)) void textbook_ladder(b163_point* result, const b163_point* base,
                                              const u192 scalar, unsigned steps) {
  ladder_point low = {.x = {1}, .z = {0}};
  ladder_point high = {.z = {1}};
  gf163_copy(high.x, base->x);

  for (unsigned i = steps; i > 0; i--) {
    if (u192_bit(scalar, i - 1)) {
      ladder_step(&low, &high, base->x);
    } else {
      ladder_step(&high, &low, base->x);
    }
  }
  recover_affine(result, &low, &high, base);
}
