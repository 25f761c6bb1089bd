// SHA-1 or SHA-256, chosen at run time.
#ifndef CRYPTO_HASH_H_
#define CRYPTO_HASH_H_

#include <stddef.h>
#include <stdint.h>

typedef enum { HASH_SHA1, HASH_SHA256 } hash_kind;

#define HASH_MAX_DIGEST_BYTES 32
#define HASH_BLOCK_BYTES 64

unsigned hash_digest_bytes(hash_kind hash);

// `digest` may overlap `data`.
void hash_compute(hash_kind hash, uint8_t* digest, const void* data, size_t length);

#endif  // CRYPTO_HASH_H_
