#include "apps/common/signing.h"

#include <stdio.h>
#include <string.h>

#include "crypto/ec2m/coprocessor.h"
#include "crypto/ec2m/order.h"
#include "drivers/intc.h"
#include "drivers/region.h"

// Inputs, which the simulator writes by name when execution reaches main.
char curve[NAME_BYTES];
char hash[NAME_BYTES];
char message[256];        // At most 255 bytes.
uint32_t message_length;  // 0: up to the NUL.
uint8_t d[EC_BYTES];      // The private key.
uint8_t k[EC_BYTES];      // The nonce; 0 leaves it to the chip.
#ifdef ECC_BASE
uint32_t m1;  // How many of the nonce's low bits the core takes.
#endif

// Outputs.
uint8_t r[EC_BYTES], s[EC_BYTES];

const ec_curve* ec;
hash_kind chosen_hash;
static ecdsa_split split;
static ecdsa_signature signature;

void choose_curve_and_hash(void) {
  ec = load_curve(curve);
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
}

void load_private_key(uint32_t* key) {
  load_number(ec, key, d);
  if (!order_in_range(ec, key)) fail_on_scalar(ec, "d must be from 1 to n - 1");
}

void hash_message(uint32_t* e) {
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

void prepare_split(void) {
  split.ecc = COPROCESSOR;
#ifdef ECC_BASE
  if (m1 > ec->order_bits) {
    printf("m1 must be from 0 to %u on %s", ec->order_bits, ec->name);
    fail("");
  }
  split.m1 = (unsigned)m1;
#else
  split.m1 = ec->order_bits;
#endif
  ecdsa_prepare_split(ec, &split);
}

void draw_nonce(uint32_t* nonce) { ecdsa_draw_scalar(ec, nonce, RANDOM_BASE); }

void sign_digest(const uint32_t* key, uint32_t* nonce, const uint32_t* e,
                 nonce_source* next) FRUGAL {
  for (;;) {
    if (next != NULL) next(nonce);
    REGION_BEGIN(sign);
    const ecdsa_status status = ecdsa_sign(ec, &split, &signature, key, nonce, e);
    REGION_END(sign);
    if (status == ECDSA_OK) return;
    if (status == ECDSA_COPROCESSOR_REFUSED) fail_on_refusal();
    if (next == NULL) {
      fail("k gives r = 0 or s = 0 for this d and message: choose another, or 0 to draw one");
    }
  }
}

void store_signature(void) {
  number_to_bytes(r, sizeof r, signature.r, ec->field->words);
  number_to_bytes(s, sizeof s, signature.s, ec->field->words);
}
