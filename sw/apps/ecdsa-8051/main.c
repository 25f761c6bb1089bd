// Signs one message on any of NIST's binary curves. It has only that operation of apps/ecdsa, since
// SDCC's temporaries for all of them would not fit internal RAM. See docs/larger-fields.md.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypto/ec2m/coprocessor.h"
#include "crypto/ec2m/order.h"
#include "crypto/ecdsa/sign.h"
#include "crypto/hash.h"
#include "drivers/intc.h"
#include "drivers/region.h"

#define NUMBER_BYTES (4 * EC_WORDS)

// Inputs, which the simulator writes by name when execution reaches main. Numbers are big-endian.
char curve[32];
char hash[32];
char message[256];        // At most 255 bytes.
uint32_t message_length;  // 0: up to the NUL.
uint8_t d[NUMBER_BYTES];  // The private key.
uint8_t k[NUMBER_BYTES];  // The nonce; 0 draws one from the random source.
uint32_t m1;              // How many of the nonce's low bits the core takes.

// Outputs.
uint8_t r[NUMBER_BYTES], s[NUMBER_BYTES];

static const ec_curve* ec;
static unsigned words;

static void fail(const char* line) {
  puts(line);
  exit(EXIT_FAILURE);
}

static void fail_on_scalar(const char* rule) {
  uint8_t order[NUMBER_BYTES];
  number_to_bytes(order, sizeof order, ec->order, words);
  printf("%s, where %s has n = 0x", rule, ec->name);
  for (unsigned i = sizeof order - (ec->order_bits + 7) / 8; i < sizeof order; i++) {
    printf("%02x", order[i]);
  }
  fail("");
}

// A number too long for the curve's words becomes all ones, which is out of range as well.
static void load(uint32_t* number, const uint8_t* bytes) {
  if (!number_from_bytes(number, words, bytes, NUMBER_BYTES)) memset(number, 0xff, NUMBER_BYTES);
}

static void hash_message(uint32_t* e) {
  const hash_kind kind = strcmp(hash, "SHA-1") == 0 ? HASH_SHA1 : HASH_SHA256;
  if (kind == HASH_SHA256 && strcmp(hash, "SHA-256") != 0) fail("hash must be SHA-1 or SHA-256");
  if (message_length >= sizeof message) {
    fail("message_length must be from 1 to 255, or 0 to read message up to its NUL");
  }
  if (message_length == 0 && memchr(message, '\0', sizeof message) == NULL) {
    fail("message must be from 0 to 255 bytes long");
  }
  uint8_t digest[HASH_MAX_DIGEST_BYTES];
  hash_compute(kind, digest, message, message_length != 0 ? message_length : strlen(message));
  ecdsa_leftmost_bits(ec, e, digest, hash_digest_bytes(kind));
  order_reduce(ec, e, e);
}

int main(void) {
  curve[sizeof curve - 1] = '\0';  // Exact bytes may leave no NUL.
  ec = ec_find_curve(curve);
  if (ec == NULL) fail("curve must be " EC_NIST_CURVES);
  words = ec->field->words;

  uint32_t key[EC_WORDS], nonce[EC_WORDS], e[EC_WORDS];
  load(key, d);
  if (!order_in_range(ec, key)) fail_on_scalar("d must be from 1 to n - 1");
  load(nonce, k);
  const bool given = !number_is_zero(nonce, words);
  if (given && !order_in_range(ec, nonce)) {
    fail_on_scalar("k must be from 1 to n - 1, or 0 to draw one");
  }
  if (m1 > ec->order_bits) {
    printf("m1 must be from 0 to %u on %s", ec->order_bits, ec->name);
    fail("");
  }
  hash_message(e);

  ec_coprocessor_select(ECC_BASE, ec);
  // The core keeps interrupts disabled: the line only ends its sleep, and needs no handler.
  intc_enable(INTC_BASE, ECC_IRQ);
  ecdsa_split split;
  split.ecc = ECC_BASE;
  split.m1 = (unsigned)m1;
  ecdsa_prepare_split(ec, &split);

  ecdsa_signature signature;
  for (;;) {
    if (!given) ecdsa_draw_scalar(ec, nonce, RANDOM_BASE);
    REGION_BEGIN(sign);
    const ecdsa_status status = ecdsa_sign(ec, &split, &signature, key, nonce, e);
    REGION_END(sign);
    if (status == ECDSA_OK) break;
    if (status == ECDSA_COPROCESSOR_REFUSED) {
      fail("the coprocessor refused this curve: its warning says why");
    }
    if (given) {
      fail("k gives r = 0 or s = 0 for this d and message: choose another, or 0 to draw one");
    }
  }
  number_to_bytes(r, sizeof r, signature.r, words);
  number_to_bytes(s, sizeof s, signature.s, words);
  return EXIT_SUCCESS;
}
