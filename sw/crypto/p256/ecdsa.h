// ECDSA on P-256. The core does all arithmetic modulo n.
#ifndef CRYPTO_P256_ECDSA_H_
#define CRYPTO_P256_ECDSA_H_

#include "crypto/p256/curve.h"

typedef struct {
  modular_ring field;       // On the unit, if there is one.
  modular_ring core_field;  // In software.
  modular_ring order;
  unsigned m1;        // How many of the nonce's low bits the core takes.
  p256_point stored;  // 2^m1 * G.
} p256_engine;

typedef struct {
  p256_number r, s;
} p256_signature;

// m1 is from 0 to P256_BITS, and 0 without a unit. False if the unit cannot take the field.
bool p256_prepare(p256_engine* engine, device_base unit, unsigned m1);

// d and k are scalars, and `digest` is any number. False if r or s is 0.
//
// Unless m1 is 0, this enables the core's interrupts for a while. The unit's line must be enabled,
// and its handler must call p256_serve_unit.
bool p256_sign(const p256_engine* engine, p256_signature* signature, const p256_number d,
               const p256_number k, const p256_number digest);
void p256_serve_unit(void);

// For a key on the curve.
bool p256_verify(const p256_engine* engine, const p256_signature* signature, const p256_point* key,
                 const p256_number digest);

#endif  // CRYPTO_P256_ECDSA_H_
