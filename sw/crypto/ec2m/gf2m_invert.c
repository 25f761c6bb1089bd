// Itoh and Tsujii: 1/a = a^(2^m - 2), by m - 1 squarings and at most 13 multiplications, the same
// for every a.
#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/gf2m.h"
#include "crypto/frugal.h"

void gf2m_invert(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  EC_COUNT(inversions);
  const unsigned goal = field->degree - 1;
  uint8_t bit = 0;
  while (goal >> bit > 1) bit++;

  // power = a^(2^ones - 1), where `ones` is the part of `goal` read so far.
  uint32_t power[EC_WORDS], shifted[EC_WORDS];
  number_copy(power, a, field->words);
  while (bit > 0) {
    const unsigned ones = goal >> bit--;
    gf2m_square(field, shifted, power);
    for (unsigned i = 1; i < ones; i++) gf2m_square(field, shifted, shifted);
    gf2m_multiply(field, power, power, shifted);
    if ((goal >> bit) & 1) {
      gf2m_square(field, power, power);
      gf2m_multiply(field, power, power, a);
    }
  }
  gf2m_square(field, result, power);
}
