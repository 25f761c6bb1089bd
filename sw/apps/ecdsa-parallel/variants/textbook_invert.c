// Algorithm 4 of Aravamuthan and Rao: the binary extended gcd, with a branch for every decision.
// Like modn_invert, it keeps the coefficients in [0, n).
#include "apps/ecdsa-parallel/variants/variants.h"
#include "crypto/modn.h"

static void halve(u192 value, u192 coefficient) {
  u192_halve(value);
  if (coefficient[0] & 1) u192_add_if(coefficient, coefficient, modn_n, 1);
  u192_halve(coefficient);
}

__attribute__((flatten)) void textbook_invert(u192 result, const u192 a) {
  u192 u, v, u_coefficient = {1}, v_coefficient = {0};
  u192_copy(u, a);
  u192_copy(v, modn_n);
  do {
    while ((u[0] & 1) == 0) halve(u, u_coefficient);
    while ((v[0] & 1) == 0) halve(v, v_coefficient);
    if (u192_is_less(u, v)) {
      u192_subtract(v, v, u);
      modn_subtract(v_coefficient, v_coefficient, u_coefficient);
    } else {
      u192_subtract(u, u, v);
      modn_subtract(u_coefficient, u_coefficient, v_coefficient);
    }
  } while (!u192_is_zero(u));
  u192_copy(result, v_coefficient);
}
