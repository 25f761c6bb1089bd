#include "crypto/des.h"

// The tables number bits as the standard does: from 1, at the top of the first byte.

// clang-format off
static const uint8_t initial_permutation[64] = {
    58, 50, 42, 34, 26, 18, 10, 2,  60, 52, 44, 36, 28, 20, 12, 4,
    62, 54, 46, 38, 30, 22, 14, 6,  64, 56, 48, 40, 32, 24, 16, 8,
    57, 49, 41, 33, 25, 17,  9, 1,  59, 51, 43, 35, 27, 19, 11, 3,
    61, 53, 45, 37, 29, 21, 13, 5,  63, 55, 47, 39, 31, 23, 15, 7};

static const uint8_t round_permutation[32] = {
    16, 7, 20, 21, 29, 12, 28, 17,   1, 15, 23, 26,  5, 18, 31, 10,
     2, 8, 24, 14, 32, 27,  3,  9,  19, 13, 30,  6, 22, 11,  4, 25};

static const uint8_t permuted_choice_1[56] = {
    57, 49, 41, 33, 25, 17,  9,   1, 58, 50, 42, 34, 26, 18,
    10,  2, 59, 51, 43, 35, 27,  19, 11,  3, 60, 52, 44, 36,
    63, 55, 47, 39, 31, 23, 15,   7, 62, 54, 46, 38, 30, 22,
    14,  6, 61, 53, 45, 37, 29,  21, 13,  5, 28, 20, 12,  4};

static const uint8_t permuted_choice_2[DES_SBOXES][6] = {
    {14, 17, 11, 24,  1,  5}, { 3, 28, 15,  6, 21, 10},
    {23, 19, 12,  4, 26,  8}, {16,  7, 27, 20, 13,  2},
    {41, 52, 31, 37, 47, 55}, {30, 40, 51, 45, 33, 48},
    {44, 49, 39, 56, 34, 53}, {46, 42, 50, 36, 29, 32}};
// clang-format on

// By how much both halves of the key have been rotated in each round.
static const uint8_t rotations[DES_ROUNDS] = {1,  2,  4,  6,  8,  10, 12, 14,
                                              15, 17, 19, 21, 23, 25, 27, 28};

#define HALF_KEY_BITS 28

static uint8_t bit_of(const uint8_t* bytes, uint8_t number) {
  const uint8_t index = number - 1;
  return bytes[index / 8] >> (7 - index % 8) & 1;
}

// Which bit of the key has come to that place in the two halves.
static uint8_t key_bit_at(uint8_t number, uint8_t rotation) {
  const uint8_t half_ends = number <= HALF_KEY_BITS ? HALF_KEY_BITS : 2 * HALF_KEY_BITS;
  uint8_t from = number + rotation;
  if (from > half_ends) from -= HALF_KEY_BITS;
  return permuted_choice_1[from - 1];
}

void des_expand_key(des_round_key round_keys[DES_ROUNDS], const uint8_t key[DES_BYTES]) {
  for (uint8_t round = 0; round < DES_ROUNDS; round++) {
    for (uint8_t box = 0; box < DES_SBOXES; box++) {
      uint8_t bits = 0;
      for (uint8_t i = 0; i < 6; i++)
        bits = bits << 1 | bit_of(key, key_bit_at(permuted_choice_2[box][i], rotations[round]));
      round_keys[round][box] = bits;
    }
  }
}

static uint32_t gather(const uint8_t* block, const uint8_t* numbers) {
  uint32_t half = 0;
  for (uint8_t i = 0; i < 32; i++) half = half << 1 | bit_of(block, numbers[i]);
  return half;
}

static void scatter(uint8_t* block, const uint8_t* numbers, uint32_t half) {
  for (uint8_t i = 0; i < 32; i++, half <<= 1) {
    const uint8_t index = numbers[i] - 1;
    block[index / 8] |= (uint8_t)(half >> 31) << (7 - index % 8);
  }
}

void des_begin(des_state* state, const uint8_t plaintext[DES_BYTES]) {
  state->left = gather(plaintext, initial_permutation);
  state->right = gather(plaintext, initial_permutation + 32);
}

static uint32_t substitute(uint32_t half, const des_round_key key) {
  // The expansion gives each S-box the top six bits, as the half turns by four at a time.
  uint32_t turning = half >> 1 | half << 31;
  uint32_t outputs = 0;
  for (uint8_t box = 0; box < DES_SBOXES; box++) {
    const uint8_t input = (uint8_t)(turning >> 26) ^ key[box];
    const uint8_t row_and_column = (input & 0x20) | (input & 1) << 4 | (input >> 1 & 0x0F);
    outputs = outputs << 4 | des_sboxes[box][row_and_column];
    turning = turning << 4 | turning >> 28;
  }
  return outputs;
}

void des_round(des_state* state, const des_round_key key) {
  const uint32_t outputs = substitute(state->right, key);
  uint32_t permuted = 0;
  for (uint8_t i = 0; i < 32; i++)
    permuted = permuted << 1 | (outputs >> (32 - round_permutation[i]) & 1);
  const uint32_t right = state->left ^ permuted;
  state->left = state->right;
  state->right = right;
}

void des_end(uint8_t ciphertext[DES_BYTES], const des_state* state) {
  for (uint8_t i = 0; i < DES_BYTES; i++) ciphertext[i] = 0;
  scatter(ciphertext, initial_permutation, state->right);
  scatter(ciphertext, initial_permutation + 32, state->left);
}
