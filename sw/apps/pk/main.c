// Runs a few commands on the unit `pk`, whichever it is. See docs/accelerators.md.
#include "drivers/pk.h"

#include <stdio.h>
#include <stdlib.h>

#include "apps/common/modular.h"
#include "crypto/modular/constants.h"

#define BYTES (NATURAL_MAX_BITS / 8)
#define LANES 2
#define OPERANDS 16
#define COMMANDS 16

// Inputs, which the simulator writes by name when execution reaches main. Numbers are big-endian.
uint32_t length;           // 0 takes that of the first modulus.
uint32_t exponent_length;  // 0 takes that of the longer exponent.
uint8_t moduli[LANES][BYTES];
uint8_t exponents[LANES][BYTES];
uint8_t operands[OPERANDS][BYTES];
uint32_t commands[COMMANDS];  // For COMMAND, up to the first 0.
uint32_t repeats;             // How often all of them run again.
uint32_t compare;             // Unless it is 0, the two results must be equal.

// Outputs: the last command's TO, and the operand after it.
uint8_t result[BYTES];
uint8_t second_result[BYTES];

static unsigned words;

// Gives its length.
static unsigned load(device_word* to, uint32_t* number, const uint8_t* bytes, const char* list,
                     unsigned most) {
  natural_from_bytes(number, bytes, NATURAL_MAX_WORDS);
  const unsigned bits = natural_bits(number, NATURAL_MAX_WORDS);
  if (bits > most) {
    printf(
        "one of the %s has %u bits, and only %u fit; shorten it, or see `length` and the unit's "
        "size\n",
        list, bits, most);
    exit(EXIT_FAILURE);
  }
  pk_copy(to, number, bits);
  return bits;
}

static void load_constants(unsigned lane, const uint32_t* modulus, unsigned bits) {
  if (bits > pk_max_length(PK_BASE) || natural_equals(modulus, 0, words)) return;
  uint32_t constant[MODULAR_RECIPROCAL_WORDS];
  constants_inverse(constant, modulus, words);
  if (lane == 0) pk_copy(pk_inverse(PK_BASE), constant, 64);
  const unsigned read = constants_reciprocal(constant, pk_reciprocal_shift(PK_BASE), modulus, bits);
  pk_copy(pk_reciprocal(PK_BASE, lane), constant, read);
}

static void load_all(void) {
  uint32_t number[NATURAL_MAX_WORDS];
  // The unit would ignore what lies beyond a length.
  const unsigned widest = pk_max_length(PK_BASE);
  unsigned most = length != 0 && length < widest ? length : widest;
  unsigned longest = 0;
  for (unsigned lane = 0; lane < LANES; lane++) {
    const unsigned exponent_bits =
        load(pk_exponent(PK_BASE, lane), number, exponents[lane], "exponents", widest);
    if (exponent_bits > longest) longest = exponent_bits;
    const unsigned bits = load(pk_modulus(PK_BASE, lane), number, moduli[lane], "moduli", most);
    if (lane == 0) pk_set_length(PK_BASE, length != 0 ? length : bits);
    if (lane == 0 && length == 0 && bits != 0) most = bits;
    load_constants(lane, number, *device_register(PK_BASE, PK_LENGTH));
  }
  pk_set_exponent_length(PK_BASE, exponent_length != 0 ? exponent_length : longest);
  for (unsigned i = 0; i < OPERANDS; i++)
    load(pk_operand(PK_BASE, i), number, operands[i], "operands", most);
}

// Gives the last one's TO. The config measures it by name.
__attribute__((noinline)) unsigned run_commands(void) {
  uint32_t command = 0;
  for (uint32_t round = 0; round <= repeats; round++) {
    for (unsigned i = 0; i < COMMANDS && commands[i] != 0; i++) {
      command = commands[i];
      pk_start(PK_BASE, command, 0, 0, 0, 0);
      while (pk_busy(PK_BASE)) {
      }
    }
  }
  return command & PK_COMMAND_TO;
}

static void fetch(uint32_t* number, uint8_t* bytes, unsigned operand) {
  pk_copy(number, pk_operand(PK_BASE, operand % OPERANDS), 32 * words);
  natural_to_bytes(bytes + BYTES - 4 * words, number, words);
}

int main(void) {
  words = NATURAL_WORDS_FOR(pk_max_length(PK_BASE));
  load_all();
  const unsigned to = run_commands();
  if (pk_refused(PK_BASE)) fail("the unit refused a command");
  if (pk_alarmed(PK_BASE)) fail("a product failed the residue check");
  uint32_t first[NATURAL_MAX_WORDS];
  uint32_t second[NATURAL_MAX_WORDS];
  fetch(first, result, to);
  fetch(second, second_result, to + 1);
  if (compare != 0 && natural_compare(first, second, words) != 0) fail("the two lanes disagree");
  return EXIT_SUCCESS;
}
