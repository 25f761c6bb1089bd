// Algorithm 3.1 of Aravamuthan and Rao: the Montgomery ladder of López and Dahab, with the scalar's
// bits steering pointers instead of choosing between two pieces of code.
//
// The paper starts from (P, 2P), which needs the scalar's top bit set. Starting from (infinity, P)
// allows leading zeros, and a scalar of zero.
#include "crypto/b163.h"
#include "crypto/b163_ladder_end.h"
#include "crypto/b163_ladder_step.h"

void b163_ladder(b163_point* result, const b163_point* base, const u192 scalar, unsigned steps) {
  // low = l * base and high = (l + 1) * base, where l is the part of the scalar read so far.
  ladder_point low = {.x = {1}, .z = {0}};
  ladder_point high = {.z = {1}};
  gf163_copy(high.x, base->x);

  // A one bit puts the sum in `low` and doubles `high`. A zero bit does the reverse.
  ladder_point *sum = &low, *doubled = &high;
  bool previous_bit = true;
  for (unsigned i = steps; i > 0; i--) {
    bool bit = u192_bit(scalar, i - 1);
    // This `if` on a secret is the paper's. The paper assumes that a power trace does not show the
    // swap; it stays so that the assumption can be tested.
    if (bit != previous_bit) {
      ladder_point* held = sum;
      sum = doubled;
      doubled = held;
    }
    previous_bit = bit;
    ladder_step(sum, doubled, base->x);
  }
  recover_affine(result, &low, &high, base);
}
