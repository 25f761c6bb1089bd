#include "crypto/rsa/rsa.h"

#include <stddef.h>

#define WORDS NATURAL_MAX_WORDS

static modular_exponentiation raising(const rsa_exponent* part, uint32_t* number) {
  const unsigned bits = natural_bits(part->exponent, part->ring.words);
  return (modular_exponentiation){&part->ring, number, number, part->exponent, bits};
}

static void reduce(const modular_ring* ring, uint32_t* to, const uint32_t* from, unsigned words) {
  natural_divide(NULL, to, from, words, ring->modulus, ring->words);
}

void rsa_private(const rsa_key* key, uint32_t* signature, const uint32_t* message) {
  natural_copy(signature, message, WORDS);
  const modular_exponentiation power = raising(&key->n, signature);
  modular_power(&power);
}

// Garner's formula: mod_q + q * ((mod_p - mod_q) / q mod p).
static void recombine(const rsa_key* key, uint32_t* signature, const uint32_t* mod_p,
                      const uint32_t* mod_q) {
  const modular_ring *p = &key->p.ring, *q = &key->q.ring;
  uint32_t steps[WORDS], multiple[WORDS + 1] = {0};
  reduce(p, steps, mod_q, q->words);
  modular_subtract(p, steps, mod_p, steps);
  modular_multiply(p, steps, steps, key->q_inverse);
  natural_multiply(multiple, q->modulus, q->words, steps, p->words);
  natural_add(signature, multiple, mod_q, WORDS);
}

void rsa_private_crt(const rsa_key* key, uint32_t* signature, const uint32_t* message) {
  uint32_t mod_p[WORDS], mod_q[WORDS] = {0};
  reduce(&key->p.ring, mod_p, message, key->n.ring.words);
  reduce(&key->q.ring, mod_q, message, key->n.ring.words);
  const modular_exponentiation first = raising(&key->p, mod_p), second = raising(&key->q, mod_q);
  modular_power_pair(&first, &second);
  recombine(key, signature, mod_p, mod_q);
}

bool rsa_verify(const rsa_key* key, const uint32_t* signature, const uint32_t* message) {
  const modular_ring* n = &key->n.ring;
  if (natural_bits(signature, WORDS) > n->bits) return false;
  if (natural_compare(signature, n->modulus, n->words) >= 0) return false;
  uint32_t recovered[WORDS];
  modular_power(
      &(modular_exponentiation){n, recovered, signature, &key->e, natural_bits(&key->e, 1)});
  return natural_compare(recovered, message, n->words) == 0;
}
