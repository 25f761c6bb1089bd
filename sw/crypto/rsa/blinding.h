// Kocher's blinding of the message, with a pair of factors that is squared after each use.
#ifndef CRYPTO_RSA_BLINDING_H_
#define CRYPTO_RSA_BLINDING_H_

#include "crypto/rsa/rsa.h"

// r^e and 1 / r, as residues of the ring of n.
typedef struct {
  uint32_t before[NATURAL_MAX_WORDS], after[NATURAL_MAX_WORDS];
} rsa_blinding;

// For a random r below n. False if it has a factor of n.
bool rsa_blinding_prepare(rsa_blinding* blinding, const rsa_key* key, const uint32_t* r);

// As rsa_private_crt, whose powers never see the message.
void rsa_private_blinded(const rsa_key* key, rsa_blinding* blinding, uint32_t* signature,
                         const uint32_t* message);

#endif  // CRYPTO_RSA_BLINDING_H_
