// Encrypts one block.
#include "crypto/des.h"
#include "drivers/region.h"

// Keeps a function whole, so that it can be a region.
#ifdef __GNUC__
#define WHOLE __attribute__((noinline))
#else
#define WHOLE
#endif

uint8_t key[DES_BYTES], plaintext[DES_BYTES], ciphertext[DES_BYTES];
// Turns of an empty loop, which put the first round further from the start of its span.
uint16_t lead_in;
des_round_key round_keys[DES_ROUNDS];

WHOLE void encrypt_block(void) {
  des_state state;
  REGION_BEGIN(first_round);
  des_begin(&state, plaintext);
  for (uint16_t turns = lead_in; turns != 0; turns--) __asm__("nop");
  des_round(&state, round_keys[0]);
  REGION_END(first_round);
  for (uint8_t round = 1; round < DES_ROUNDS; round++) des_round(&state, round_keys[round]);
  des_end(ciphertext, &state);
}

int main(void) {
  des_expand_key(round_keys, key);
  encrypt_block();
  return 0;
}
