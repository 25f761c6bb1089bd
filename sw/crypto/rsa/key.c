#include <stddef.h>

#include "crypto/rsa/rsa.h"

#define WORDS NATURAL_MAX_WORDS

static bool is_odd_above_one(const uint32_t* a) {
  return a[0] % 2 == 1 && !natural_equals(a, 1, WORDS);
}

// False unless e * d = 1 modulo prime - 1.
static bool reduce_exponent(uint32_t* to, const uint32_t* prime, const uint32_t* d, uint32_t e) {
  uint32_t order[WORDS], product[WORDS + 1];
  natural_copy(order, prime, WORDS);
  order[0]--;
  natural_divide(NULL, to, d, NATURAL_WORDS_FOR(natural_bits(d, WORDS)), order, WORDS);
  const unsigned words = NATURAL_WORDS_FOR(natural_bits(order, WORDS));
  natural_multiply(product, to, words, &e, 1);
  natural_divide(NULL, product, product, words + 1, order, words);
  return natural_equals(product, 1, words);
}

rsa_key_flaw rsa_prepare(rsa_key* key, const uint32_t* p, const uint32_t* q, const uint32_t* d,
                         uint32_t e, device_base unit_for_factors, device_base unit_for_n) {
  if (!is_odd_above_one(p) || !is_odd_above_one(q)) return RSA_BAD_FACTOR;
  modular_prepare(&key->p.ring, unit_for_factors, p, WORDS);
  modular_prepare(&key->q.ring, unit_for_factors, q, WORDS);
  const unsigned p_words = key->p.ring.words, q_words = key->q.ring.words;

  uint32_t n[2 * WORDS] = {0};
  natural_multiply(n, p, p_words, q, q_words);
  if (natural_bits(n, 2 * WORDS) > NATURAL_MAX_BITS) return RSA_TOO_LONG;
  modular_prepare(&key->n.ring, unit_for_n, n, WORDS);

  natural_divide(NULL, key->q_inverse, q, q_words, p, p_words);
  if (!natural_invert(key->q_inverse, key->q_inverse, p, p_words)) return RSA_COMMON_FACTOR;
  modular_enter(&key->p.ring, key->q_inverse, key->q_inverse);

  key->e = e;
  natural_copy(key->n.exponent, d, WORDS);
  const bool matched = natural_compare(d, n, WORDS) < 0 &&
                       reduce_exponent(key->p.exponent, p, d, e) &&
                       reduce_exponent(key->q.exponent, q, d, e);
  return matched ? RSA_GOOD_KEY : RSA_BAD_EXPONENTS;
}
