// The binary algorithm, which halves by up to 31 bits at once.
#include "crypto/modular/montgomery.h"
#include "crypto/modular/natural.h"

// value = factor * a, modulo the modulus.
typedef struct {
  uint32_t value[NATURAL_MAX_WORDS];
  uint32_t factor[NATURAL_MAX_WORDS + 1];
} multiple;

static void make_odd(multiple* m, const uint32_t* modulus, uint32_t inverse, unsigned words) {
  while (m->value[0] % 2 == 0) {
    unsigned zeros = 1;
    while (zeros < 31 && (m->value[0] >> zeros) % 2 == 0) zeros++;
    natural_shift_right(m->value, words, m->value, words, zeros);
    const uint32_t clearing = m->factor[0] * inverse & (((uint32_t)1 << zeros) - 1);
    m->factor[words] = natural_multiply_add(m->factor, modulus, clearing, words);
    natural_shift_right(m->factor, words, m->factor, words + 1, zeros);
  }
}

bool natural_invert(uint32_t* to, const uint32_t* a, const uint32_t* modulus, unsigned words) {
  const uint32_t inverse = montgomery_inverse(modulus[0]);
  multiple pair[2], *u = &pair[0], *v = &pair[1];
  natural_copy(u->value, a, words);
  natural_set(u->factor, 1, words);
  natural_copy(v->value, modulus, words);
  natural_set(v->factor, 0, words);
  while (!natural_equals(u->value, 0, words)) {
    make_odd(u, modulus, inverse, words);
    if (natural_compare(u->value, v->value, words) < 0) {
      multiple* const smaller = u;
      u = v;
      v = smaller;
    }
    natural_subtract(u->value, u->value, v->value, words);
    if (natural_subtract(u->factor, u->factor, v->factor, words)) {
      natural_add(u->factor, u->factor, modulus, words);
    }
  }
  natural_copy(to, v->factor, words);
  return natural_equals(v->value, 1, words);
}
