// The block's layout and byte order, for sha1.c and sha256.c alone. Each has its own loop over the
// blocks, since a shared one costs the 8051 cycles as a call, and too much internal RAM inline.
#ifndef CRYPTO_SHA_BLOCKS_H_
#define CRYPTO_SHA_BLOCKS_H_

#include <stdint.h>

#define BLOCK_BYTES 64
#define LENGTH_BYTES 8

static uint32_t load_big_endian(const uint8_t* bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void store_big_endian(uint8_t* bytes, uint32_t word) {
  for (unsigned i = 0; i < 4; i++) bytes[i] = (uint8_t)(word >> (24 - 8 * i));
}

#endif  // CRYPTO_SHA_BLOCKS_H_
