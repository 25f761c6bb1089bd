#include "crypto/ecdsa/rfc6979.h"

#include <string.h>

#include "crypto/ec2m/order.h"
#include "crypto/ecdsa/sign.h"
#include "crypto/hmac.h"

static void step(rfc6979_nonces* nonces) {
  const unsigned length = hash_digest_bytes(nonces->hash);
  hmac(nonces->hash, nonces->value, nonces->key, length, nonces->value, length);
}

// K = HMAC_K(V || separator || seed), and then V = HMAC_K(V).
static void rekey(rfc6979_nonces* nonces, uint8_t separator, const uint8_t* seed,
                  unsigned seed_length) {
  const unsigned length = hash_digest_bytes(nonces->hash);
  uint8_t input[HASH_MAX_DIGEST_BYTES + 1 + 2 * EC_BYTES];
  memcpy(input, nonces->value, length);
  input[length] = separator;
  if (seed_length > 0) memcpy(input + length + 1, seed, seed_length);
  hmac(nonces->hash, nonces->key, nonces->key, length, input, length + 1 + seed_length);
  step(nonces);
}

void rfc6979_start(const ec_curve* curve, rfc6979_nonces* nonces, hash_kind hash, const uint32_t* d,
                   const uint32_t* e) {
  const unsigned words = curve->field->words, bytes = (curve->order_bits + 7) / 8;
  uint8_t seed[2 * EC_BYTES];
  number_to_bytes(seed, bytes, d, words);
  number_to_bytes(seed + bytes, bytes, e, words);
  nonces->hash = hash;
  nonces->used = false;
  memset(nonces->key, 0, sizeof nonces->key);
  memset(nonces->value, 1, sizeof nonces->value);
  rekey(nonces, 0, seed, 2 * bytes);
  rekey(nonces, 1, seed, 2 * bytes);
}

void rfc6979_next(const ec_curve* curve, rfc6979_nonces* nonces, uint32_t* k) {
  const unsigned length = hash_digest_bytes(nonces->hash);
  uint8_t candidate[EC_BYTES + HASH_MAX_DIGEST_BYTES];
  do {
    if (nonces->used) rekey(nonces, 0, NULL, 0);
    nonces->used = true;
    unsigned filled = 0;
    for (; 8 * filled < curve->order_bits; filled += length) {
      step(nonces);
      memcpy(candidate + filled, nonces->value, length);
    }
    ecdsa_leftmost_bits(curve, k, candidate, filled);
  } while (!order_in_range(curve, k));
}
