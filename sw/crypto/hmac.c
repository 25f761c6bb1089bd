#include "crypto/hmac.h"

#include <stdlib.h>
#include <string.h>

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

void hmac(hash_kind hash, uint8_t* mac, const uint8_t* key, size_t key_length,
          const uint8_t* message, size_t message_length) {
  if (message_length > HMAC_MAX_MESSAGE_BYTES) abort();
  uint8_t input[HASH_BLOCK_BYTES + HMAC_MAX_MESSAGE_BYTES];
  memset(input, 0, HASH_BLOCK_BYTES);
  if (key_length > HASH_BLOCK_BYTES) {
    hash_compute(hash, input, key, key_length);
  } else {
    memcpy(input, key, key_length);
  }

  for (unsigned i = 0; i < HASH_BLOCK_BYTES; i++) input[i] ^= INNER_PAD;
  memcpy(input + HASH_BLOCK_BYTES, message, message_length);
  hash_compute(hash, input + HASH_BLOCK_BYTES, input, HASH_BLOCK_BYTES + message_length);

  for (unsigned i = 0; i < HASH_BLOCK_BYTES; i++) input[i] ^= INNER_PAD ^ OUTER_PAD;
  hash_compute(hash, mac, input, HASH_BLOCK_BYTES + hash_digest_bytes(hash));
}
