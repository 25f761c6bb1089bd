// Signs one message with ECDSA on B-163 and SHA-1. Everything that the paper leaves out of its
// timing happens here: hashing, drawing k and computing Q.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/ecdsa-parallel/chip.h"
#include "apps/ecdsa-parallel/sign.h"
#include "crypto/modn.h"
#include "crypto/sha1.h"
#ifdef WITH_VARIANTS
#include "apps/ecdsa-parallel/variants/variants.h"
#else
#define PREPARE_VARIANT()
#endif

// Inputs, which the simulator writes by name when execution reaches main. Bytes are big-endian.
uint8_t d[MODN_BYTES];    // The private key.
uint8_t k[MODN_BYTES];    // The nonce; 0 draws one from the random source.
char message[256];        // At most 255 bytes.
uint32_t message_length;  // 0: up to the NUL.
uint32_t m1;              // How many of the nonce's low bits the CPU takes.

// Outputs, which it reads at the end.
uint8_t r[MODN_BYTES];
uint8_t s[MODN_BYTES];

#define ORDER_TEXT "n = 0x40000000000000000000292fe77e70c12a4234c33"

static int fail(const char* line) {
#ifdef __SDCC  // Its library has no streams.
  while (*line != '\0') putchar(*line++);
#else
  fputs(line, stderr);
#endif
  return EXIT_FAILURE;
}

static bool is_valid_scalar(const u192 scalar) {
  return !u192_is_zero(scalar) && u192_is_less(scalar, modn_n);
}

// Rejection keeps the nonce uniform; about half of all draws pass.
static void draw_nonce(u192 nonce) {
  do {
    for (unsigned i = 0; i < U192_WORDS; i++) nonce[i] = chip_random_word();
    nonce[U192_WORDS - 1] &= ((uint32_t)1 << MODN_BITS % 32) - 1;
  } while (!is_valid_scalar(nonce));
}

// The digest has fewer bits than n, so it needs neither truncating nor reducing.
static void hash_message(u192 e) {
  uint8_t digest[SHA1_DIGEST_BYTES];
  sha1(digest, message, message_length != 0 ? message_length : strlen(message));
  u192_from_bytes(e, digest, sizeof digest);
}

int main(void) {
  u192 key, nonce;
  u192_from_bytes(key, d, sizeof d);
  u192_from_bytes(nonce, k, sizeof k);
  if (!is_valid_scalar(key)) return fail("d must be from 1 to n - 1, where " ORDER_TEXT "\n");
  if (!u192_is_less(nonce, modn_n)) {
    return fail("k must be from 1 to n - 1, or 0 to draw one, where " ORDER_TEXT "\n");
  }
  if (m1 > MODN_BITS) return fail("m1 must be from 0 to 163\n");
  if (message_length >= sizeof message) {
    return fail("message_length must be from 1 to 255, or 0 to read message up to its NUL\n");
  }
  if (message_length == 0 && memchr(message, '\0', sizeof message) == NULL) {
    return fail("message must be from 0 to 255 bytes long\n");
  }
#ifdef WITH_VARIANTS
  if (variant[0] != '\0' && !choose_variant()) {
    return fail("variant must be paper, thumb, textbook or hardened\n");
  }
#endif

  chip_init();
  u192 e;
  hash_message(e);
  nonce_split split = {.m1 = (unsigned)m1};
  if (m1 < MODN_BITS) b163_double(&split.q, &b163_generator, split.m1);

  ecdsa_signature signature;
  if (u192_is_zero(nonce)) {
    do {
      draw_nonce(nonce);
      PREPARE_VARIANT();
    } while (!sign(&signature, key, nonce, e, &split));
  } else {
    PREPARE_VARIANT();
    if (!sign(&signature, key, nonce, e, &split)) {
      return fail(
          "k gives r = 0 or s = 0 for this d and message: choose another, or 0 to draw one\n");
    }
  }
  u192_to_bytes(r, sizeof r, signature.r);
  u192_to_bytes(s, sizeof s, signature.s);
  return EXIT_SUCCESS;
}
