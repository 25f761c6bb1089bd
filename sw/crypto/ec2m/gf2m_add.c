#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/specialize.h"
#include "crypto/frugal.h"

SPECIALIZED void add(unsigned words, uint32_t* result, const uint32_t* a, const uint32_t* b) {
  EVERY_WORD
  for (unsigned i = 0; i < words; i++) result[i] = a[i] ^ b[i];
}

void gf2m_add(const gf2m_field* field, uint32_t* result, const uint32_t* a, const uint32_t* b) {
  WITH_CONSTANT_WORDS(field, add, result, a, b);
}
