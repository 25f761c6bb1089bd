#include "crypto/rsa/blinding.h"

bool rsa_blinding_prepare(rsa_blinding* blinding, const rsa_key* key, const uint32_t* r) {
  const modular_ring* n = &key->n.ring;
  if (!natural_invert(blinding->after, r, n->modulus, n->words)) return false;
  modular_power(&(modular_exponentiation){n, blinding->before, r, &key->e, 32});
  modular_enter(n, blinding->before, blinding->before);
  modular_enter(n, blinding->after, blinding->after);
  return true;
}

void rsa_private_blinded(const rsa_key* key, rsa_blinding* blinding, uint32_t* signature,
                         const uint32_t* message) {
  const modular_ring* n = &key->n.ring;
  uint32_t blinded[NATURAL_MAX_WORDS] = {0};
  modular_multiply(n, blinded, message, blinding->before);
  rsa_private_crt(key, signature, blinded);
  modular_multiply(n, signature, signature, blinding->after);
  modular_multiply(n, blinding->before, blinding->before, blinding->before);
  modular_multiply(n, blinding->after, blinding->after, blinding->after);
}
