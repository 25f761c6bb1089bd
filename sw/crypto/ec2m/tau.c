#include "crypto/ec2m/tau.h"

// A remainder has half the words of a scalar. All sums wrap at that length, in two's complement.
#define HALF_WORDS (EC_WORDS / 2)

// The conjugate of delta is s[0] + s[1] t, so k / delta = k (s[0] + s[1] t) / order. reciprocal[i]
// is |s[i]| * 2^(32 (words + 1)) / order, rounded.
typedef struct {
  unsigned degree;
  uint32_t s[2][HALF_WORDS];
  uint32_t reciprocal[2][HALF_WORDS + 2];
} divisor;

static const divisor divisors[] = {
    {163,
     {{0x73bdcb51, 0xd1ad2426, 0x00022234}, {0xbfeed526, 0xd94e8403, 0xffff600b}},
     {{0x86edfac3, 0xfb961baa, 0x9cef72d3, 0x346b4909, 0x0000888d},
      {0x02b62699, 0x6bf72591, 0x10044ab6, 0x09ac5eff, 0x000027fd}}},
    {233,
     {{0xef3efc55, 0xc388acb7, 0x00502b63, 0xfffaa269},
      {0xcb36bee6, 0x16aa143c, 0x2d7ae36e, 0x000882d7}},
     {{0x053a286a, 0x55720891, 0x90218207, 0x3878eea6, 0x2dff5fa9, 0x00000abb},
      {0x39da825e, 0xcb1ecea9, 0x79966d7d, 0xdc2d5428, 0xae5af5c6, 0x00001105}}},
    {283,
     {{0x4561f4e7, 0x52faf7f5, 0xaaf13a61, 0xdb2e7d7f, 0xfffff85a},
      {0x21a3d090, 0x78071cd8, 0x1e8742f8, 0x3b8adf79, 0xfffff2bb}},
     {{0xa8aa7981, 0x4f058caa, 0x8284055d, 0x8762cf56, 0x68c1402a, 0x0003d292},
      {0x099ef543, 0x2e17b84a, 0xfc7193ef, 0xbc5e83c3, 0x3a904370, 0x0006a262}}},
    {409,
     {{0x4ed02fc5, 0x6a2e995a, 0xa4e77dc6, 0x2944d7d3, 0x8e4d0c0d, 0x72005b8d, 0xfffff49b},
      {0x8401c996, 0x62fada2a, 0xb9c82338, 0x9207ca5d, 0xc46b6afb, 0xbe8ed9cc, 0x00000588}},
     {{0x23bb8d73, 0x5fa0764a, 0xa2cd4b62, 0x3104732b, 0x765058b6, 0x65e7e5ad, 0xff48e4e3,
       0x0016c91b},
      {0x03963dfc, 0x03932c24, 0xf5b45508, 0x904670c5, 0x0f94bb73, 0xd6d5f724, 0x1db39988,
       0x000b117d}}},
    {571,
     {{0x56d3a587, 0xdd525903, 0xa78de447, 0xa57e3c49, 0x2c27689d, 0x00753ab0, 0xafdc1b85,
       0x5002c964, 0xfe138167},
      {0x1b7ddcb0, 0x5f33c3d7, 0xe71f8f98, 0x215fa333, 0xdda907de, 0x0db910f6, 0xf2f07693,
       0x9146a3e0, 0x106e2643}},
     {{0xd0f4cc99, 0x962d3c76, 0x56d37e54, 0x390ddc11, 0x40e1db2c, 0xec4bb12d, 0xc562a7e9,
       0x11f23d7f, 0xfe9b4da8, 0xf63f4c57},
      {0x90e91e67, 0xbeee57b1, 0x99e1eb8d, 0x8fc7cc2f, 0xafd199f3, 0xd483ef10, 0xdc887b6e,
       0x783b4986, 0xa351f079, 0x371321c8, 0x00000008}}},
};

// Fractions have 28 bits, which leaves room for the sums in round_in_ring.
#define ONE ((int32_t)1 << 28)

static const uint32_t zero[HALF_WORDS + 1] = {0};

// Sets `whole` to the integer nearest k s[i] / order, and gives what is left over.
static int32_t divide(uint32_t* whole, const uint32_t* k, unsigned words, const divisor* by,
                      uint8_t i) FRUGAL {
  const unsigned half = (words + 1) / 2;
  SCRATCH uint32_t product[EC_WORDS + HALF_WORDS + 2];
  number_multiply(product, k, words, by->reciprocal[i], half + 2);
  uint32_t* quotient = product + words;  // Its first word is the fraction.
  if (by->s[i][half - 1] >> 31) number_subtract(quotient, zero, quotient, half + 1);
  number_copy(whole, quotient + 1, half);
  return (int32_t)(quotient[0] >> 4);
}

// Steps 2.2 to 5 of Hankerson's Algorithm 19: the element of Z[t] nearest to one whose coordinates
// are fractions from 0 to 1. The paper omits the `else` before step 5.2.
static void round_in_ring(tau_small* value) FRUGAL {
  int32_t eta0 = value->r0, eta1 = value->r1;
  int q0 = 0, q1 = 0;
  if (eta0 >= ONE / 2) eta0 -= ONE, q0++;
  if (eta1 >= ONE / 2) eta1 -= ONE, q1++;
  const int32_t eta = 2 * eta0 + eta1, minus_3 = eta0 - 3 * eta1, plus_4 = eta0 + 4 * eta1;
  if (eta >= ONE) {
    if (minus_3 < -ONE)
      q1++;
    else
      q0++;
  } else if (plus_4 >= 2 * ONE) {
    q1++;
  }
  if (eta < -ONE) {
    if (minus_3 >= ONE)
      q1--;
    else
      q0--;
  } else if (plus_4 < -2 * ONE) {
    q1--;
  }
  value->r0 = q0;
  value->r1 = q1;
}

static void add_small(uint32_t* sum, int32_t term, unsigned words) FRUGAL {
  SCRATCH uint32_t extended[HALF_WORDS];
  extended[0] = (uint32_t)term;
  for (unsigned i = 1; i < words; i++) extended[i] = term < 0 ? UINT32_MAX : 0;
  number_add(sum, sum, extended, words);
}

static void split_into_limbs(tau_element* element, const uint32_t* r0, const uint32_t* r1,
                             unsigned words) FRUGAL {
  tau_small* limb = element->limb;
  for (unsigned i = 0; i < words; i++, limb += 2) {
    limb[0].r0 = (uint16_t)r0[i];
    limb[0].r1 = (uint16_t)r1[i];
    limb[1].r0 = (uint16_t)(r0[i] >> 16);
    limb[1].r1 = (uint16_t)(r1[i] >> 16);
  }
  limb--;
  limb->r0 = (int16_t)limb->r0;
  limb->r1 = (int16_t)limb->r1;
  element->limbs = 2 * words;
}

// Algorithm 19, with a stored reciprocal for its approximate division.
void tau_reduce(const ec_curve* curve, tau_element* remainder, const uint32_t* k) FRUGAL {
  const unsigned words = curve->field->words, half = (words + 1) / 2;
  const divisor* by = divisors;
  while (by->degree != curve->field->degree) by++;

  SCRATCH uint32_t q0[HALF_WORDS], q1[HALF_WORDS];
  tau_small fraction;
  fraction.r0 = divide(q0, k, words, by, 0);
  fraction.r1 = divide(q1, k, words, by, 1);
  round_in_ring(&fraction);
  add_small(q0, fraction.r0, half);
  add_small(q1, fraction.r1, half);

  // r1 = s1 q0 - s0 q1, and r0 = k - s1 q0 - s0 q0 - 2 s1 q1.
  SCRATCH uint32_t r0[HALF_WORDS], r1[2 * HALF_WORDS], term[2 * HALF_WORDS];
  number_multiply(r1, by->s[1], half, q0, half);
  number_subtract(r0, k, r1, half);
  number_multiply(term, by->s[0], half, q1, half);
  number_subtract(r1, r1, term, half);
  number_multiply(term, by->s[0], half, q0, half);
  number_subtract(r0, r0, term, half);
  number_multiply(term, by->s[1], half, q1, half);
  number_subtract(r0, r0, term, half);
  number_subtract(r0, r0, term, half);
  split_into_limbs(remainder, r0, r1, half);
}

void tau_take_low(tau_element* element, tau_small* low) FRUGAL {
  tau_small* limb = element->limb;
  low->r0 = limb[0].r0 + ((limb[1].r0 & 0xff) << 16);
  low->r1 = limb[0].r1 + ((limb[1].r1 & 0xff) << 16);
  limb[1].r0 &= 0xff00;
  limb[1].r1 &= 0xff00;
}

// 2^16 / t^16 = C0 + C1 t.
#define C0 271
#define C1 (-93)

void tau_advance(tau_element* element, const tau_small* low) FRUGAL {
  int32_t sum0 = low->r0, sum1 = low->r1;
  tau_small* limb = element->limb;
  for (unsigned i = element->limbs; --i > 0; limb++) {
    const int32_t r0 = limb[1].r0, r1 = limb[1].r1;
    sum0 += C0 * r0 - 2 * C1 * r1;
    sum1 += C1 * r0 + (C0 + C1) * r1;
    limb->r0 = (uint16_t)sum0;
    limb->r1 = (uint16_t)sum1;
    sum0 >>= 16;
    sum1 >>= 16;
  }
  limb->r0 = sum0;
  limb->r1 = sum1;
}
