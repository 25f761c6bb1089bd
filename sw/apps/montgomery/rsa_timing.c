// RSA with CRT, whose time gives away a factor, and its repairs. See docs/leakage-studies.md.
#include <stdlib.h>

#include "apps/common/modular.h"
#include "apps/montgomery/variant.h"
#include "crypto/rsa/blinding.h"

#define WORDS NATURAL_MAX_WORDS
#define BYTES (4 * WORDS)

// Inputs, which the simulator writes by name when execution reaches main.
char variant[NAME_BYTES];
bool blind;
uint8_t p[BYTES], q[BYTES], d[BYTES], message[BYTES];
uint32_t e;

// Output.
uint8_t signature[BYTES];

static rsa_key key;
static rsa_blinding blinding;
static word_serial_ring p_ring, q_ring;

static void raise_half(const modular_exponentiation* half) {
  word_serial_power(half->ring == &key.p.ring ? &p_ring : &q_ring, half->result, half->base,
                    half->exponent, half->ring->words);
}

// The linker puts this in place of the library's sliding windows.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __wrap_modular_power_pair(const modular_exponentiation* first,
                               const modular_exponentiation* second) {
  raise_half(first);
  raise_half(second);
}

static void load_key(word_serial_variant chosen) {
  uint32_t first[WORDS], second[WORDS], exponent[WORDS];
  natural_from_bytes(first, p, WORDS);
  natural_from_bytes(second, q, WORDS);
  natural_from_bytes(exponent, d, WORDS);
  if (rsa_prepare(&key, first, second, exponent, e, MODULAR_IN_SOFTWARE, MODULAR_IN_SOFTWARE) !=
      RSA_GOOD_KEY) {
    fail("p, q, d and e must be an RSA key of at most 2048 bits, with d below n = p * q");
  }
  word_serial_prepare(&p_ring, chosen, first, WORDS);
  word_serial_prepare(&q_ring, chosen, second, WORDS);
}

static void draw_blinding(void) {
  uint32_t r[WORDS];
  do {
    draw_below(r, key.n.ring.modulus, key.n.ring.words);
  } while (!rsa_blinding_prepare(&blinding, &key, r));
}

// Once the key is loaded, a script can call this for one message after another.
__attribute__((noipa)) void sign(void) {
  uint32_t number[WORDS], result[WORDS];
  natural_from_bytes(number, message, WORDS);
  if (natural_compare(number, key.n.ring.modulus, WORDS) >= 0) {
    fail("message must be below n = p * q");
  }
  if (blind) {
    rsa_private_blinded(&key, &blinding, result, number);
  } else {
    rsa_private_crt(&key, result, number);
  }
  natural_to_bytes(signature, result, WORDS);
}

int main(void) {
  load_key(load_variant(variant));
  if (blind) draw_blinding();
  sign();
  return EXIT_SUCCESS;
}
