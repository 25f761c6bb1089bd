// HMAC (RFC 2104) of short messages.
#ifndef CRYPTO_HMAC_H_
#define CRYPTO_HMAC_H_

#include "crypto/hash.h"

// The hashes take their input in one piece, so the message is copied behind the key.
#define HMAC_MAX_MESSAGE_BYTES 192

// `mac` gets a digest's length, and may overlap the key and the message. A message longer than
// HMAC_MAX_MESSAGE_BYTES aborts.
void hmac(hash_kind hash, uint8_t* mac, const uint8_t* key, size_t key_length,
          const uint8_t* message, size_t message_length);

#endif  // CRYPTO_HMAC_H_
