// Keeps two rings of crypto/modular, for Platform.call.
#include "crypto/modular/modular.h"

static modular_ring rings[2];

bool prepare(unsigned ring, device_base unit, const uint32_t* modulus) {
  return modular_prepare(&rings[ring], unit, modulus, NATURAL_MAX_WORDS);
}

// (a + b) * (a - b), through residues.
void difference_of_squares(unsigned index, uint32_t* to, uint32_t* a, uint32_t* b) {
  const modular_ring* ring = &rings[index];
  modular_enter(ring, a, a);
  modular_enter(ring, b, b);
  modular_add(ring, to, a, b);
  modular_subtract(ring, a, a, b);
  modular_multiply(ring, to, to, a);
  modular_leave(ring, to, to);
}

static modular_exponentiation raising(unsigned ring, uint32_t* base, const uint32_t* exponent) {
  return (modular_exponentiation){&rings[ring], base, base, exponent,
                                  natural_bits(exponent, NATURAL_MAX_WORDS)};
}

void power(unsigned ring, uint32_t* base, const uint32_t* exponent) {
  const modular_exponentiation only = raising(ring, base, exponent);
  modular_power(&only);
}

void power_pair(uint32_t* base, const uint32_t* exponent, uint32_t* second_base,
                const uint32_t* second_exponent) {
  const modular_exponentiation first = raising(0, base, exponent);
  const modular_exponentiation second = raising(1, second_base, second_exponent);
  modular_power_pair(&first, &second);
}

int main(void) { return 0; }
