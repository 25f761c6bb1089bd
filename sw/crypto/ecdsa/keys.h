// Public keys on the binary curves, and what is done with them: SEC 1's validation, signature
// verification and Diffie-Hellman. Numbers have field->words words.
//
// `ecc` is a coprocessor after ec_coprocessor_select, or ECDSA_IN_SOFTWARE. Either way, each k * P
// is a ladder of order_bits steps.
#ifndef CRYPTO_ECDSA_KEYS_H_
#define CRYPTO_ECDSA_KEYS_H_

#include "crypto/ecdsa/sign.h"

#define ECDSA_IN_SOFTWARE ((device_base)0)

// multiply.c. For a finite point with x other than 0, and k below 2^order_bits. Never
// ECDSA_REJECTED. `product` may be `point`.
ecdsa_status ecdsa_multiply(const ec_curve* curve, device_base ecc, ec_point* product,
                            const ec_point* point, const uint32_t* k);

// multiply.c. k * G, which is the public key of a private key k. Never ECDSA_REJECTED.
ecdsa_status ecdsa_multiply_generator(const ec_curve* curve, device_base ecc, ec_point* product,
                                      const uint32_t* k);

typedef enum { ECDSA_KEY_OUT_OF_RANGE, ECDSA_KEY_OFF_CURVE, ECDSA_KEY_WRONG_ORDER } ecdsa_key_flaw;

// validate.c. Full validation of any point. With ECDSA_REJECTED, `flaw` is the first one found.
ecdsa_status ecdsa_validate_key(const ec_curve* curve, device_base ecc, const ec_point* key,
                                ecdsa_key_flaw* flaw);

// verify.c. For a key that has passed validation, any r and s, and a digest e below n.
ecdsa_status ecdsa_verify(const ec_curve* curve, device_base ecc, const ec_point* key,
                          const ecdsa_signature* signature, const uint32_t* e);

// ecdh.c. Validates the peer's key, and then gives the x of d * peer, without the cofactor. The
// private key d must be from 1 to n - 1.
ecdsa_status ecdh_shared_secret(const ec_curve* curve, device_base ecc, uint32_t* secret,
                                const uint32_t* d, const ec_point* peer, ecdsa_key_flaw* flaw);

#endif  // CRYPTO_ECDSA_KEYS_H_
