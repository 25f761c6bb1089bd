// ECDSA on P-256 with SHA-256: one operation a run, on the unit `pk` if the chip has one. See
// docs/public-key.md.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/common/modular.h"
#include "crypto/p256/ecdsa.h"
#include "crypto/p256/multiply.h"
#include "crypto/sha256.h"
#include "drivers/cpu.h"
#include "drivers/intc.h"
#include "drivers/pk.h"
#include "drivers/region.h"

#define BYTES (P256_BITS / 8)

// Inputs, which the simulator writes by name when execution reaches main.
char operation[NAME_BYTES];
char message[256];        // At most 255 bytes.
uint32_t message_length;  // 0: up to the NUL.
uint8_t d[BYTES];         // The private key.
uint8_t k[BYTES];         // The nonce; 0 leaves it to the chip.
#ifdef PK_BASE
uint32_t m1;  // How many of the nonce's low bits the core takes.
#endif

// Inputs of verify, and outputs of the others.
uint8_t qx[BYTES], qy[BYTES], r[BYTES], s[BYTES];

// Output.
bool valid;

static p256_engine engine;

void irq_handler(void) { p256_serve_unit(); }

static void prepare_engine(void) {
#ifdef PK_BASE
  if (m1 > P256_BITS) fail("m1 must be from 0 to 256");
  if (!p256_prepare(&engine, PK_BASE, m1)) fail_on_modulus("P-256's prime", P256_BITS);
  pk_enable_interrupt(PK_BASE);
  intc_enable(INTC_BASE, PK_IRQ);
#else
  p256_prepare(&engine, MODULAR_IN_SOFTWARE, 0);
#endif
}

static void load_private_key(p256_number key) {
  natural_from_bytes(key, d, P256_WORDS);
  if (!p256_is_scalar(key)) fail("d must be from 1 to n - 1");
}

static void hash_message(p256_number e) {
  if (message_length >= sizeof message) {
    fail("message_length must be from 1 to 255, or 0 to read message up to its NUL");
  }
  if (message_length == 0 && memchr(message, '\0', sizeof message) == NULL) {
    fail("message must be from 0 to 255 bytes long");
  }
  uint8_t digest[SHA256_DIGEST_BYTES];
  sha256(digest, message, message_length != 0 ? message_length : strlen(message));
  natural_from_bytes(e, digest, P256_WORDS);
}

static bool sign_message(void) {
  p256_number key, nonce, e;
  p256_signature signature;
  load_private_key(key);
  natural_from_bytes(nonce, k, P256_WORDS);
  const bool drawn = natural_equals(nonce, 0, P256_WORDS);
  if (!drawn && !p256_is_scalar(nonce)) fail("k must be from 1 to n - 1, or 0 to draw one");

  REGION_BEGIN(operation);
  hash_message(e);
  bool good = false;
  do {
    if (drawn) draw_below(nonce, p256_order, P256_WORDS);
    REGION_BEGIN(sign);
    good = p256_sign(&engine, &signature, key, nonce, e);
    REGION_END(sign);
  } while (drawn && !good);
  REGION_END(operation);
  if (!good)
    fail("k gives r = 0 or s = 0 for this d and message: choose another, or 0 to draw one");
  natural_to_bytes(r, signature.r, P256_WORDS);
  natural_to_bytes(s, signature.s, P256_WORDS);
  return true;
}

// Null if there is none.
static const char* find_flaw(const p256_point* key, const p256_signature* signature) {
  p256_number e;
  hash_message(e);
  if (!p256_in_range(key)) return "the public key has a coordinate out of range";
  if (!p256_on_curve(&engine.field, key)) return "the public key is not on the curve";
  if (p256_verify(&engine, signature, key, e)) return NULL;
  return "r and s are not this key's signature of the message";
}

static bool verify_message(void) {
  p256_point key = {.infinity = false};
  p256_signature signature;
  natural_from_bytes(key.x, qx, P256_WORDS);
  natural_from_bytes(key.y, qy, P256_WORDS);
  natural_from_bytes(signature.r, r, P256_WORDS);
  natural_from_bytes(signature.s, s, P256_WORDS);

  REGION_BEGIN(operation);
  const char* flaw = find_flaw(&key, &signature);
  REGION_END(operation);
  if (flaw != NULL) printf("rejected: %s\n", flaw);
  return flaw == NULL;
}

static bool make_public_key(void) {
  p256_number key;
  p256_point point;
  load_private_key(key);

  REGION_BEGIN(operation);
  p256_multiply(&engine.field, &point, key, &p256_generator);
  REGION_END(operation);
  natural_to_bytes(qx, point.x, P256_WORDS);
  natural_to_bytes(qy, point.y, P256_WORDS);
  return true;
}

static bool asked(const char* name) { return strcmp(operation, name) == 0; }

static bool run_operation(void) {
  if (asked("sign")) return sign_message();
  if (asked("verify")) return verify_message();
  if (asked("public-key")) return make_public_key();
  fail("operation must be sign, verify or public-key");
}

int main(void) {
  // The config's defaults for verify must not pass for results.
  if (!asked("verify")) {
    uint8_t* const results[] = {qx, qy, r, s};
    for (unsigned i = 0; i < 4; i++) memset(results[i], 0, BYTES);
  }
  prepare_engine();
  valid = run_operation();
  return EXIT_SUCCESS;
}
