// ECDSA and ECDH on NIST's binary curves: one operation a run, on the coprocessor `ecc` if the chip
// has one. See docs/ecdsa.md.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypto/ec2m/coprocessor.h"
#include "crypto/ec2m/order.h"
#include "crypto/ecdsa/keys.h"
#include "crypto/ecdsa/rfc6979.h"
#include "drivers/intc.h"
#include "drivers/region.h"

#define NUMBER_BYTES (4 * EC_WORDS)

// Inputs, which the simulator writes by name when execution reaches main. Numbers are big-endian.
char operation[32];
char curve[32];
char hash[32];
char message[256];        // At most 255 bytes.
uint32_t message_length;  // 0: up to the NUL.
uint8_t k[NUMBER_BYTES];  // The nonce; 0 leaves it to the chip.
bool deterministic;       // Whether the chip then follows RFC 6979, or draws one.
#ifdef ECC_BASE
uint32_t m1;  // How many of the nonce's low bits the core takes.
#define COPROCESSOR ECC_BASE
#else
#define COPROCESSOR ECDSA_IN_SOFTWARE
#endif

// Inputs of some operations and outputs of others.
uint8_t d[NUMBER_BYTES];                     // The private key.
uint8_t qx[NUMBER_BYTES], qy[NUMBER_BYTES];  // The public key; for ecdh, the peer's.
uint8_t r[NUMBER_BYTES], s[NUMBER_BYTES];

// Outputs.
uint8_t secret[NUMBER_BYTES];
bool valid;

static const ec_curve* ec;
static hash_kind chosen_hash;

static void fail(const char* line) {
  puts(line);
  exit(EXIT_FAILURE);
}

static void fail_on_scalar(const char* rule) {
  uint8_t order[NUMBER_BYTES];
  number_to_bytes(order, sizeof order, ec->order, ec->field->words);
  printf("%s, where %s has n = 0x", rule, ec->name);
  for (unsigned i = sizeof order - (ec->order_bits + 7) / 8; i < sizeof order; i++) {
    printf("%02x", order[i]);
  }
  fail("");
}

static bool succeeded(ecdsa_status status) {
  if (status == ECDSA_COPROCESSOR_REFUSED) {
    fail("the coprocessor refused this curve: its warning says why");
  }
  return status == ECDSA_OK;
}

// A number too long for the curve's words becomes all ones, which is out of every range as well.
static void load(uint32_t* number, const uint8_t* bytes) {
  if (!number_from_bytes(number, ec->field->words, bytes, NUMBER_BYTES)) {
    memset(number, 0xff, NUMBER_BYTES);
  }
}

static void store(uint8_t* bytes, const uint32_t* number) {
  number_to_bytes(bytes, NUMBER_BYTES, number, ec->field->words);
}

static void load_private_key(uint32_t* key) {
  load(key, d);
  if (!order_in_range(ec, key)) fail_on_scalar("d must be from 1 to n - 1");
}

static void load_public_key(ec_point* key) {
  load(key->x, qx);
  load(key->y, qy);
  key->infinity = false;
}

static void hash_message(uint32_t* e) {
  if (message_length >= sizeof message) {
    fail("message_length must be from 1 to 255, or 0 to read message up to its NUL");
  }
  if (message_length == 0 && memchr(message, '\0', sizeof message) == NULL) {
    fail("message must be from 0 to 255 bytes long");
  }
  uint8_t digest[HASH_MAX_DIGEST_BYTES];
  hash_compute(chosen_hash, digest, message,
               message_length != 0 ? message_length : strlen(message));
  ecdsa_leftmost_bits(ec, e, digest, hash_digest_bytes(chosen_hash));
  order_reduce(ec, e, e);
}

static void prepare_split(ecdsa_split* split) {
  split->ecc = COPROCESSOR;
#ifdef ECC_BASE
  if (m1 > ec->order_bits) {
    printf("m1 must be from 0 to %u on %s", ec->order_bits, ec->name);
    fail("");
  }
  split->m1 = (unsigned)m1;
#else
  split->m1 = ec->order_bits;
#endif
  ecdsa_prepare_split(ec, split);
}

static bool sign_message(void) {
  uint32_t key[EC_WORDS], nonce[EC_WORDS], e[EC_WORDS];
  load_private_key(key);
  load(nonce, k);
  const bool given = !number_is_zero(nonce, ec->field->words);
  if (given && deterministic) fail("k must be 0 with deterministic, which derives the nonce");
  if (given && !order_in_range(ec, nonce)) {
    fail_on_scalar("k must be from 1 to n - 1, or 0 to draw one");
  }
  ecdsa_split split;
  prepare_split(&split);

  REGION_BEGIN(operation);
  hash_message(e);
  rfc6979_nonces nonces;
  if (deterministic) rfc6979_start(ec, &nonces, chosen_hash, key, e);
  ecdsa_signature signature;
  for (;;) {
    if (deterministic) {
      rfc6979_next(ec, &nonces, nonce);
    } else if (!given) {
      ecdsa_draw_scalar(ec, nonce, RANDOM_BASE);
    }
    REGION_BEGIN(sign);
    const ecdsa_status status = ecdsa_sign(ec, &split, &signature, key, nonce, e);
    REGION_END(sign);
    if (succeeded(status)) break;
    if (given) {
      fail("k gives r = 0 or s = 0 for this d and message: choose another, or 0 to draw one");
    }
  }
  REGION_END(operation);
  store(r, signature.r);
  store(s, signature.s);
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
  load(signature.r, r);
  load(signature.s, s);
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
  return false;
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
  curve[sizeof curve - 1] = '\0';  // Exact bytes may leave no NUL.
  ec = ec_find_curve(curve);
  if (ec == NULL) fail("curve must be " EC_NIST_CURVES);
  if (strcmp(hash, "SHA-1") == 0) {
    chosen_hash = HASH_SHA1;
  } else if (strcmp(hash, "SHA-256") == 0) {
    chosen_hash = HASH_SHA256;
  } else {
    fail("hash must be SHA-1 or SHA-256");
  }
#ifdef ECC_BASE
  ec_coprocessor_select(ECC_BASE, ec);
  // The core keeps interrupts disabled: the line only ends its sleep, and needs no handler.
  intc_enable(INTC_BASE, ECC_IRQ);
#endif
  clear_unused();
  valid = run_operation();
  return EXIT_SUCCESS;
}
