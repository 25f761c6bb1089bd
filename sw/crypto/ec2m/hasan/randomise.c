#include "crypto/ec2m/hasan/randomise.h"

#include <stdlib.h>

#include "crypto/ec2m/hasan/frobenius.h"

#define WINDOW 4
#define MASKED_SIZE 3  // Before the bias.

_Static_assert(HASAN_LARGEST_MASKED == 2 * MASKED_SIZE + 2, "the bias has two values");
_Static_assert(HASAN_DEGREE + 4 * HASAN_MOST_INSERTIONS <= HASAN_MOST_DIGITS, "insertions fit");

// Equation 14: three ways to write 0.
static const int8_t zeros[3][WINDOW] = {{0, -1, 1, -2}, {-1, 0, -1, -2}, {-1, 1, -2, 0}};

static unsigned draw_below(unsigned bound, hasan_random* random) {
  return (unsigned)((uint64_t)random() * bound >> 32);
}

static void add_if_it_fits(int8_t* window, const int8_t* zero, int sign) {
  for (unsigned i = 0; i < WINDOW; i++)
    if (abs(window[i] + sign * zero[i]) > MASKED_SIZE) return;
  for (unsigned i = 0; i < WINDOW; i++) window[i] = (int8_t)(window[i] + sign * zero[i]);
}

void hasan_mask(hasan_digits* digits, hasan_random* random) {
  for (unsigned i = 0; i + WINDOW <= HASAN_DEGREE; i++) {
    const unsigned choice = draw_below(6, random);
    add_if_it_fits(digits->digit + i, zeros[choice / 2], choice % 2 ? -1 : 1);
  }
  hasan_bias(digits, MASKED_SIZE + 1 + (int)draw_below(2, random));
}

void hasan_rotate(const ec_curve* curve, hasan_digits* digits, ec_point* p, hasan_random* random) {
  const unsigned places = draw_below(HASAN_DEGREE, random);
  const hasan_digits before = *digits;
  for (unsigned i = 0; i < HASAN_DEGREE; i++) {
    const unsigned to = i + places;
    digits->digit[to < HASAN_DEGREE ? to : to - HASAN_DEGREE] = before.digit[i];
  }
  hasan_repeat_frobenius(curve, p, places);
}

static void append_pair(hasan_digits* digits, int first, int second) {
  digits->digit[digits->length] = (int8_t)first;
  digits->backward[digits->length++] = false;
  digits->digit[digits->length] = (int8_t)second;
  digits->backward[digits->length++] = true;
}

// Equation 22 with m = 1: a pair is followed at once by its negative. No group comes before the
// first digit, where it would bring the sum back to infinity.
void hasan_insert(hasan_digits* digits, unsigned groups, unsigned largest, hasan_random* random) {
  uint8_t groups_after[HASAN_DEGREE] = {0};
  for (unsigned i = 0; i < groups; i++) groups_after[draw_below(HASAN_DEGREE, random)]++;
  const hasan_digits before = *digits;
  digits->length = 0;
  for (unsigned i = 0; i < HASAN_DEGREE; i++) {
    digits->digit[digits->length] = before.digit[i];
    digits->backward[digits->length++] = false;
    for (unsigned j = 0; j < groups_after[i]; j++) {
      const int first = 1 + (int)draw_below(largest, random);
      const int second = 1 + (int)draw_below(largest, random);
      append_pair(digits, first, second);
      append_pair(digits, -first, -second);
    }
  }
}
