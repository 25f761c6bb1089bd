// The binary extended gcd with a fixed number of rounds, each of which does the same work.
#include "crypto/b163-hardened/hardened.h"
#include "crypto/b163-hardened/mask.h"
#include "crypto/modn.h"

// Until u is 0, each round takes at least one bit from u or v. They end as 0 and 1.
enum { GCD_ROUNDS = 2 * MODN_BITS - 1 };

static void keep_masked(u192 result, const u192 a, uint32_t mask) {
  UNROLLED
  for (unsigned i = 0; i < U192_WORDS; i++) result[i] = a[i] & mask;
}

void hardened_invert(u192 result, const u192 a) {
  // The masks show in the current, and spell out the number. So that is a * factor, and not a.
  u192 factor, u, v;
  hardened_draw(factor);
  hardened_multiply(u, a, factor);
  u192_copy(v, modn_n);

  // u = u_coefficient * a and v = v_coefficient * a modulo n, and v is odd.
  u192 u_coefficient, v_coefficient = {0}, term;
  u192_copy(u_coefficient, factor);
  for (unsigned round = 0; round < GCD_ROUNDS; round++) {
    uint32_t is_odd = mask_of(u[0] & 1);
    uint32_t must_swap = is_odd & mask_of(u192_is_less(u, v));
    swap_masked(u, v, must_swap);
    swap_masked(u_coefficient, v_coefficient, must_swap);

    keep_masked(term, v, is_odd);
    u192_subtract(u, u, term);
    keep_masked(term, v_coefficient, is_odd);
    modn_subtract(u_coefficient, u_coefficient, term);

    u192_halve(u);
    u192_add_if(u_coefficient, u_coefficient, modn_n, u_coefficient[0] & 1);
    u192_halve(u_coefficient);
  }
  u192_copy(result, v_coefficient);
}
