// DES encryption (FIPS 46-3), with permutations bit by bit. It is the subject of leakage studies:
// its key is too short for any real use, and it has no defence against power analysis.
#ifndef CRYPTO_DES_H_
#define CRYPTO_DES_H_

#include <stdint.h>

#define DES_BYTES 8
#define DES_ROUNDS 16
#define DES_SBOXES 8

// Six bits for each S-box.
typedef uint8_t des_round_key[DES_SBOXES];

typedef struct {
  uint32_t left, right;
} des_state;

// The standard's four rows, one after another.
extern const uint8_t des_sboxes[DES_SBOXES][64];

// The parity bits are ignored.
void des_expand_key(des_round_key round_keys[DES_ROUNDS], const uint8_t key[DES_BYTES]);

// A block is des_begin, des_round with each round key, and des_end.
void des_begin(des_state* state, const uint8_t plaintext[DES_BYTES]);
void des_round(des_state* state, const des_round_key key);
void des_end(uint8_t ciphertext[DES_BYTES], const des_state* state);

#endif  // CRYPTO_DES_H_
