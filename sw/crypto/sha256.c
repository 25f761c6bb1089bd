#include "crypto/sha256.h"

#include <string.h>

#include "crypto/frugal.h"
#include "crypto/sha_blocks.h"

// The fractions of the square roots of the first 8 primes, and of the cube roots of the first 64.
static const uint32_t first_state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate_right(uint32_t word, uint8_t count) {
  return word >> count | word << (32 - count);
}

// The standard's upper-case and lower-case sigmas.
static uint32_t mix_state(uint32_t word, uint8_t first, uint8_t second, uint8_t third) FRUGAL {
  return rotate_right(word, first) ^ rotate_right(word, second) ^ rotate_right(word, third);
}

static uint32_t mix_schedule(uint32_t word, uint8_t first, uint8_t second, uint8_t shift) FRUGAL {
  return rotate_right(word, first) ^ rotate_right(word, second) ^ word >> shift;
}

static void compress(uint32_t state[8], const uint8_t block[BLOCK_BYTES]) FRUGAL {
  enum { A, B, C, D, E, F, G, H };
  SCRATCH uint32_t w[16];  // A ring: the schedule looks back only 16 words.
  SCRATCH uint32_t v[8];
  memcpy(v, state, sizeof v);
  for (unsigned t = 0; t < 64; t++) {
    if (t < 16) {
      w[t] = load_big_endian(block + 4 * t);
    } else {
      w[t % 16] += mix_schedule(w[(t - 2) % 16], 17, 19, 10) + w[(t - 7) % 16] +
                   mix_schedule(w[(t - 15) % 16], 7, 18, 3);
    }
    const uint32_t choice = (v[E] & v[F]) | (~v[E] & v[G]);
    const uint32_t majority = (v[A] & v[B]) | (v[C] & (v[A] | v[B]));
    const uint32_t t1 = v[H] + mix_state(v[E], 6, 11, 25) + choice + round_constants[t] + w[t % 16];
    const uint32_t t2 = mix_state(v[A], 2, 13, 22) + majority;
    v[H] = v[G];
    v[G] = v[F];
    v[F] = v[E];
    v[E] = v[D] + t1;
    v[D] = v[C];
    v[C] = v[B];
    v[B] = v[A];
    v[A] = t1 + t2;
  }
  for (unsigned i = 0; i < 8; i++) state[i] += v[i];
}

void sha256(uint8_t digest[SHA256_DIGEST_BYTES], const void* data, size_t length) {
  uint32_t state[8];
  memcpy(state, first_state, sizeof state);
  const uint8_t* next = data;
  size_t left = length;
  for (; left >= BLOCK_BYTES; left -= BLOCK_BYTES, next += BLOCK_BYTES) compress(state, next);

  uint8_t block[BLOCK_BYTES] = {0};
  memcpy(block, next, left);
  block[left] = 0x80;
  if (left >= BLOCK_BYTES - LENGTH_BYTES) {
    compress(state, block);
    memset(block, 0, sizeof block);
  }
  store_big_endian(block + BLOCK_BYTES - LENGTH_BYTES, (uint32_t)length >> 29);
  store_big_endian(block + BLOCK_BYTES - LENGTH_BYTES + 4, (uint32_t)length << 3);
  compress(state, block);

  for (unsigned i = 0; i < 8; i++) store_big_endian(digest + 4 * i, state[i]);
}
