// ECDSA signatures on the binary curves, with the nonce split between core and coprocessor after
// Aravamuthan and Rao, "A Parallelization of ECDSA Resistant to Simple Power Analysis Attacks".
// Numbers have field->words words.
#ifndef CRYPTO_ECDSA_SIGN_H_
#define CRYPTO_ECDSA_SIGN_H_

#include "crypto/ec2m/curve.h"
#include "drivers/device.h"

typedef struct {
  uint32_t r[EC_WORDS];
  uint32_t s[EC_WORDS];
} ecdsa_signature;

// How k = k1 + 2^m1 * k2 is shared out: the core computes k1 * G, the coprocessor k2 * Q. With
// m1 = order_bits the core does it all, and neither `ecc` nor `q` is read.
typedef struct {
  device_base ecc;  // After ec_coprocessor_select.
  unsigned m1;      // 0 to order_bits.
  ec_point q;       // 2^m1 * G.
} ecdsa_split;

typedef enum {
  ECDSA_OK,
  ECDSA_REJECTED,            // Each function says what that means.
  ECDSA_COPROCESSOR_REFUSED  // The result's warnings say why.
} ecdsa_status;

// split.c. Sets q from m1, in software. A real chip would store it.
void ecdsa_prepare_split(const ec_curve* curve, ecdsa_split* split);

// digest.c. e = the leftmost order_bits bits of `length` bytes, which is RFC 6979's bits2int. A
// digest then needs order_reduce.
void ecdsa_leftmost_bits(const ec_curve* curve, uint32_t* e, const uint8_t* bytes, unsigned length);

// draw.c. A private key or a nonce, uniform from 1 to n - 1, from a peripheral.random.
void ecdsa_draw_scalar(const ec_curve* curve, uint32_t* scalar, device_base source);

// sign.c. Steps 3 to 8 of the paper's Algorithm 2, the part that it times. The private key d and
// the nonce k must be from 1 to n - 1, the digest e below n, and none of them inside `signature`.
// ECDSA_REJECTED means that r or s is zero, which calls for another k.
ecdsa_status ecdsa_sign(const ec_curve* curve, const ecdsa_split* split, ecdsa_signature* signature,
                        const uint32_t* d, const uint32_t* k, const uint32_t* e);

#endif  // CRYPTO_ECDSA_SIGN_H_
