// SHA-256 (FIPS 180-4).
#ifndef CRYPTO_SHA256_H_
#define CRYPTO_SHA256_H_

#include <stddef.h>
#include <stdint.h>

#define SHA256_DIGEST_BYTES 32

// Hashes `length` bytes at `data`. `digest` may overlap `data`.
void sha256(uint8_t digest[SHA256_DIGEST_BYTES], const void* data, size_t length);

#endif  // CRYPTO_SHA256_H_
