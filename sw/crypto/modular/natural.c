#include "crypto/modular/natural.h"

#include "crypto/frugal.h"

void natural_set(uint32_t* to, uint32_t value, unsigned words) {
  to[0] = value;
  for (unsigned i = 1; i < words; i++) to[i] = 0;
}

void natural_set_power_of_two(uint32_t* to, unsigned exponent, unsigned words) {
  natural_set(to, 0, words);
  to[exponent / 32] = (uint32_t)1 << exponent % 32;
}

void natural_copy(uint32_t* to, const uint32_t* from, unsigned words) {
  while (words-- > 0) *to++ = *from++;
}

bool natural_equals(const uint32_t* a, uint32_t value, unsigned words) {
  if (a[0] != value) return false;
  for (unsigned i = 1; i < words; i++) {
    if (a[i] != 0) return false;
  }
  return true;
}

int natural_compare(const uint32_t* a, const uint32_t* b, unsigned words) {
  while (words-- > 0) {
    if (a[words] != b[words]) return a[words] < b[words] ? -1 : 1;
  }
  return 0;
}

unsigned natural_bits(const uint32_t* a, unsigned words) {
  while (words > 0 && a[words - 1] == 0) words--;
  if (words == 0) return 0;
  unsigned bits = 32 * words;
  for (uint32_t top = a[words - 1]; top >> 31 == 0; top <<= 1) bits--;
  return bits;
}

void natural_truncate(uint32_t* a, unsigned bits, unsigned words) {
  uint32_t mask = ((uint32_t)1 << bits % 32) - 1;
  for (unsigned i = bits / 32; i < words; i++) {
    a[i] &= mask;
    mask = 0;
  }
}

void natural_from_bytes(uint32_t* to, const uint8_t* bytes, unsigned words) {
  while (words-- > 0) {
    uint32_t word = 0;
    for (uint8_t i = 0; i < 4; i++) word = word << 8 | *bytes++;
    to[words] = word;
  }
}

void natural_to_bytes(uint8_t* bytes, const uint32_t* from, unsigned words) {
  while (words-- > 0) {
    uint32_t word = from[words];
    for (uint8_t i = 0; i < 4; i++, word <<= 8) *bytes++ = (uint8_t)(word >> 24);
  }
}
