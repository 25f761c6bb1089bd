// The inputs and the steps of a signature, which apps/ecdsa and apps/ecdsa-8051 have in common.
// They are apart from inputs.h so that the other applications link no hashes.
#ifndef APPS_COMMON_SIGNING_H_
#define APPS_COMMON_SIGNING_H_

#include "apps/common/inputs.h"
#include "crypto/ecdsa/keys.h"
#include "crypto/hash.h"

#ifdef ECC_BASE
#define COPROCESSOR ECC_BASE
#else
#define COPROCESSOR ECDSA_IN_SOFTWARE
#endif

extern uint8_t d[EC_BYTES], k[EC_BYTES], r[EC_BYTES], s[EC_BYTES];

extern const ec_curve* ec;
extern hash_kind chosen_hash;

// Sets those two, and the coprocessor's field. It comes before all that follows.
void choose_curve_and_hash(void);

void load_private_key(uint32_t* key);
void hash_message(uint32_t* e);
void prepare_split(void);

typedef void nonce_source(uint32_t* nonce);
void draw_nonce(uint32_t* nonce);

// After prepare_split. Tries nonces from `next` until one serves, each in the region `sign`. If
// `next` is null, `nonce` is the only one.
void sign_digest(const uint32_t* key, uint32_t* nonce, const uint32_t* e,
                 nonce_source* next) FRUGAL;
// Into r and s.
void store_signature(void);

#endif  // APPS_COMMON_SIGNING_H_
