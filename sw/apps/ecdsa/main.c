// ECDSA and ECDH on the binary curves: one operation a run, on the coprocessor `ecc` if the chip
// has one. See docs/ecdsa.md.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/common/signing.h"
#include "crypto/ecdsa/rfc6979.h"
#include "drivers/region.h"

// Inputs, beside those of signing.c.
char operation[NAME_BYTES];
bool deterministic;  // With k = 0, whether the chip follows RFC 6979, or draws a nonce.

// Inputs of some operations and outputs of others, as d, r and s are here.
uint8_t qx[EC_BYTES], qy[EC_BYTES];  // The public key; for ecdh, the peer's.

// Outputs.
uint8_t secret[EC_BYTES];
bool valid;

static rfc6979_nonces nonces;

static bool succeeded(ecdsa_status status) {
  if (status == ECDSA_COPROCESSOR_REFUSED) fail_on_refusal();
  return status == ECDSA_OK;
}

static void store(uint8_t* bytes, const uint32_t* number) {
  number_to_bytes(bytes, EC_BYTES, number, ec->field->words);
}

static void load_public_key(ec_point* key) {
  load_number(ec, key->x, qx);
  load_number(ec, key->y, qy);
  key->infinity = false;
}

static void derive_nonce(uint32_t* nonce) { rfc6979_next(ec, &nonces, nonce); }

static bool sign_message(void) {
  uint32_t key[EC_WORDS], nonce[EC_WORDS], e[EC_WORDS];
  load_private_key(key);
  nonce_source* next = deterministic ? derive_nonce : draw_nonce;
  if (load_k_if_given(ec, nonce, k)) {
    if (deterministic) fail("k must be 0 with deterministic, which derives the nonce");
    next = NULL;
  }
  prepare_split();

  REGION_BEGIN(operation);
  hash_message(e);
  if (deterministic) rfc6979_start(ec, &nonces, chosen_hash, key, e);
  sign_digest(key, nonce, e, next);
  REGION_END(operation);
  store_signature();
  return true;
}

static bool reject_key(ecdsa_key_flaw flaw) {
  static const char* const reasons[] = {"has a coordinate out of range", "is not on the curve",
                                        "does not have the generator's order"};
  printf("rejected: the public key %s\n", reasons[flaw]);
  return false;
}

static bool verify_message(void) {
  ec_point key;
  load_public_key(&key);
  ecdsa_signature signature;
  load_number(ec, signature.r, r);
  load_number(ec, signature.s, s);
  uint32_t e[EC_WORDS];
  ecdsa_key_flaw flaw;

  REGION_BEGIN(operation);
  hash_message(e);
  const bool good_key = succeeded(ecdsa_validate_key(ec, COPROCESSOR, &key, &flaw));
  const bool good = good_key && succeeded(ecdsa_verify(ec, COPROCESSOR, &key, &signature, e));
  REGION_END(operation);
  if (!good_key) return reject_key(flaw);
  if (!good) puts("rejected: r and s are not this key's signature of the message");
  return good;
}

static bool make_public_key(bool draw_private_key) {
  uint32_t key[EC_WORDS];
  if (!draw_private_key) load_private_key(key);
  ec_point point;

  REGION_BEGIN(operation);
  if (draw_private_key) ecdsa_draw_scalar(ec, key, RANDOM_BASE);
  const bool good = succeeded(ecdsa_multiply_generator(ec, COPROCESSOR, &point, key));
  REGION_END(operation);
  store(d, key);
  store(qx, point.x);
  store(qy, point.y);
  return good;
}

static bool validate_key(void) {
  ec_point key;
  load_public_key(&key);
  ecdsa_key_flaw flaw;

  REGION_BEGIN(operation);
  const bool good = succeeded(ecdsa_validate_key(ec, COPROCESSOR, &key, &flaw));
  REGION_END(operation);
  return good || reject_key(flaw);
}

static bool share_secret(void) {
  uint32_t key[EC_WORDS], shared[EC_WORDS];
  load_private_key(key);
  ec_point peer;
  load_public_key(&peer);
  ecdsa_key_flaw flaw;

  REGION_BEGIN(operation);
  const bool good = succeeded(ecdh_shared_secret(ec, COPROCESSOR, shared, key, &peer, &flaw));
  REGION_END(operation);
  if (!good) return reject_key(flaw);
  store(secret, shared);
  return true;
}

static bool asked(const char* name) { return strcmp(operation, name) == 0; }

static bool run_operation(void) {
  if (asked("sign")) return sign_message();
  if (asked("verify")) return verify_message();
  if (asked("keygen")) return make_public_key(true);
  if (asked("public-key")) return make_public_key(false);
  if (asked("validate")) return validate_key();
  if (asked("ecdh")) return share_secret();
  fail("operation must be sign, verify, keygen, public-key, validate or ecdh");
}

// The config's defaults for other operations must not pass for results of this one.
static void clear_unused(void) {
  if (asked("verify") || asked("validate")) memset(d, 0, sizeof d);
  if (asked("sign")) {
    memset(qx, 0, sizeof qx);
    memset(qy, 0, sizeof qy);
  } else if (!asked("verify")) {
    memset(r, 0, sizeof r);
    memset(s, 0, sizeof s);
  }
}

int main(void) {
  choose_curve_and_hash();
  clear_unused();
  valid = run_operation();
  return EXIT_SUCCESS;
}
