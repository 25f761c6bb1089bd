// RSA without padding or blinding. Every number has NATURAL_MAX_WORDS.
#ifndef CRYPTO_RSA_RSA_H_
#define CRYPTO_RSA_RSA_H_

#include "crypto/modular/modular.h"

typedef struct {
  modular_ring ring;
  uint32_t exponent[NATURAL_MAX_WORDS];
} rsa_exponent;

typedef struct {
  rsa_exponent n, p, q;  // With d, d mod (p - 1) and d mod (q - 1).
  uint32_t e;
  uint32_t q_inverse[NATURAL_MAX_WORDS];  // Modulo p, as a residue of p's ring.
} rsa_key;

typedef enum {
  RSA_GOOD_KEY,
  RSA_BAD_FACTOR,
  RSA_TOO_LONG,
  RSA_COMMON_FACTOR,
  RSA_BAD_EXPONENTS
} rsa_key_flaw;

// Does not test p and q for primality. A ring that its unit cannot take works in software.
rsa_key_flaw rsa_prepare(rsa_key* key, const uint32_t* p, const uint32_t* q, const uint32_t* d,
                         uint32_t e, device_base unit_for_factors, device_base unit_for_n);

// message^d mod n, for a message below n.
void rsa_private(const rsa_key* key, uint32_t* signature, const uint32_t* message);
void rsa_private_crt(const rsa_key* key, uint32_t* signature, const uint32_t* message);

bool rsa_verify(const rsa_key* key, const uint32_t* signature, const uint32_t* message);

#endif  // CRYPTO_RSA_RSA_H_
