// X25519 (RFC 7748). Numbers have X25519_WORDS. The scalar is clamped here, and u's top bit is
// ignored. `lambda`, from 1 to p - 1, scales the projective coordinates and not the result.
#ifndef CRYPTO_X25519_X25519_H_
#define CRYPTO_X25519_X25519_H_

#include "crypto/modular/modular.h"

#define X25519_WORDS 8

extern const uint32_t x25519_prime[X25519_WORDS];

// `field` is the ring of x25519_prime.
void x25519_by_products(const modular_ring* field, uint32_t* result, const uint32_t* scalar,
                        const uint32_t* u, const uint32_t* lambda);

// Whether the unit has the whole function as one command.
bool x25519_has_core(device_base unit);
void x25519_on_core(device_base unit, uint32_t* result, const uint32_t* scalar, const uint32_t* u,
                    const uint32_t* lambda);

#endif  // CRYPTO_X25519_X25519_H_
