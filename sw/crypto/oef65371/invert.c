// Bailey and Paar's inversion: for r = 1 + p + ... + p^9, a^r is in GF(p), and 1/a = a^(r-1) / a^r.
#include "crypto/oef65371/invert.h"

#include "crypto/oef65371/field.h"

enum {
  TO_THE_P = OEF_SLOT(OEF_INVERSION_SLOTS),
  TO_THE_P2 = TO_THE_P + OEF_SLOT(1),
  TO_THE_P4 = TO_THE_P + OEF_SLOT(2),
  T1 = TO_THE_P + OEF_SLOT(3),
  T2 = TO_THE_P + OEF_SLOT(4),
  T3 = TO_THE_P + OEF_SLOT(5),
  T4 = TO_THE_P + OEF_SLOT(6),
};
_Static_assert(T4 < OEF_SLOT(OEF_FREE_SLOTS), "the inversion has too few slots");

static uint32_t power(uint32_t base, unsigned exponent) {
  uint32_t result = 1;
  for (; exponent != 0; exponent >>= 1) {
    if (exponent & 1) result = result * base % OEF_P;
    base = base * base % OEF_P;
  }
  return result;
}

// As 10 divides p - 1, x^p = 2^((p-1)/10) x. So raising to p^e only scales each coefficient.
static void write_frobenius(oef map, unsigned e) {
  const uint32_t root = power(2, (OEF_P - 1) / OEF_DEGREE * e);
  uint16_t factors[OEF_DEGREE] = {1};
  for (unsigned i = 1; i < OEF_DEGREE; i++) factors[i] = (uint16_t)(factors[i - 1] * root % OEF_P);
  oef_write(map, factors);
}

void oef_prepare_inversion(void) {
  write_frobenius(TO_THE_P, 1);
  write_frobenius(TO_THE_P2, 2);
  write_frobenius(TO_THE_P4, 4);
}

// The comments give the exponent of a, in base p.
void oef_invert(oef result, oef a) {
  oef_multiply_each(T1, a, TO_THE_P);    // 10
  oef_multiply(T2, T1, a);               // 11
  oef_multiply_each(T3, T2, TO_THE_P2);  // 1100
  oef_multiply(T4, T3, T2);              // 1111
  oef_multiply_each(T3, T4, TO_THE_P4);  // 11110000
  oef_multiply(T2, T3, T4);              // 11111111
  oef_multiply_each(T2, T2, TO_THE_P2);  // 1111111100
  oef_multiply(T3, T2, T1);              // 1111111110
  oef_constant_term(T1, T3, a);          // 1111111111
  oef_invert_subfield(T1, T1);
  oef_multiply_each(result, T3, T1);
}
