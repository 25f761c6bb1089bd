#include "crypto/sha1.h"

#include <string.h>

#include "crypto/sha_blocks.h"

static uint32_t rotate_left(uint32_t word, unsigned count) {
  return word << count | word >> (32 - count);
}

// The standard's f_t(b, c, d) + K_t.
static uint32_t round_term(unsigned t, uint32_t b, uint32_t c, uint32_t d) {
  if (t < 20) return ((b & c) | (~b & d)) + 0x5a827999;
  if (t < 40) return (b ^ c ^ d) + 0x6ed9eba1;
  if (t < 60) return ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
  return (b ^ c ^ d) + 0xca62c1d6;
}

static void compress(uint32_t state[5], const uint8_t block[BLOCK_BYTES]) {
  uint32_t w[16];  // A ring: the schedule looks back only 16 words.
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
  for (unsigned t = 0; t < 80; t++) {
    if (t < 16) {
      w[t] = load_big_endian(block + 4 * t);
    } else {
      uint32_t mixed = w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16];
      w[t % 16] = rotate_left(mixed, 1);
    }
    uint32_t next = rotate_left(a, 5) + round_term(t, b, c, d) + e + w[t % 16];
    e = d;
    d = c;
    c = rotate_left(b, 30);
    b = a;
    a = next;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
}

void sha1(uint8_t digest[SHA1_DIGEST_BYTES], const void* data, size_t length) {
  uint32_t state[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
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
  uint64_t bits = (uint64_t)length << 3;
  store_big_endian(block + BLOCK_BYTES - LENGTH_BYTES, (uint32_t)(bits >> 32));
  store_big_endian(block + BLOCK_BYTES - LENGTH_BYTES + 4, (uint32_t)bits);
  compress(state, block);

  for (unsigned i = 0; i < 5; i++) store_big_endian(digest + 4 * i, state[i]);
}
