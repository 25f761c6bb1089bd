#include "crypto/hash.h"

#include "crypto/sha1.h"
#include "crypto/sha256.h"

unsigned hash_digest_bytes(hash_kind hash) {
  return hash == HASH_SHA1 ? SHA1_DIGEST_BYTES : SHA256_DIGEST_BYTES;
}

void hash_compute(hash_kind hash, uint8_t* digest, const void* data, size_t length) {
  if (hash == HASH_SHA1) {
    sha1(digest, data, length);
  } else {
    sha256(digest, data, length);
  }
}
