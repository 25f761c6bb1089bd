// The deterministic nonces of RFC 6979, section 3.2.
#ifndef CRYPTO_ECDSA_RFC6979_H_
#define CRYPTO_ECDSA_RFC6979_H_

#include "crypto/ec2m/curve.h"
#include "crypto/hash.h"

typedef struct {
  hash_kind hash;
  uint8_t key[HASH_MAX_DIGEST_BYTES];    // The RFC's K.
  uint8_t value[HASH_MAX_DIGEST_BYTES];  // Its V.
  bool used;                             // Whether a candidate has come from this state.
} rfc6979_nonces;

// For the private key d and the digest e, which is truncated and reduced as for ecdsa_sign.
void rfc6979_start(const ec_curve* curve, rfc6979_nonces* nonces, hash_kind hash, const uint32_t* d,
                   const uint32_t* e);

// The nonce, from 1 to n - 1. If it gives r = 0 or s = 0, call again for the next.
void rfc6979_next(const ec_curve* curve, rfc6979_nonces* nonces, uint32_t* k);

#endif  // CRYPTO_ECDSA_RFC6979_H_
