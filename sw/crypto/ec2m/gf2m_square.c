// Hankerson's Algorithm 7: a table puts a zero after each bit of a byte.
#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/specialize.h"
#include "crypto/frugal.h"

#define SPREAD_2(high) (high), (high) + 1, (high) + 4, (high) + 5
#define SPREAD_4(high) \
  SPREAD_2(high), SPREAD_2((high) + 0x10), SPREAD_2((high) + 0x40), SPREAD_2((high) + 0x50)
#define SPREAD_6(high) \
  SPREAD_4(high), SPREAD_4((high) + 0x100), SPREAD_4((high) + 0x400), SPREAD_4((high) + 0x500)

static const uint16_t spread[256] = {SPREAD_6(0), SPREAD_6(0x1000), SPREAD_6(0x4000),
                                     SPREAD_6(0x5000)};

SPECIALIZED void expand(unsigned words, uint32_t* product, const uint32_t* a) {
  EVERY_WORD
  for (unsigned i = 0; i < words; i++) {
    const uint32_t word = a[i];
    product[2 * i] = spread[word & 0xff] | (uint32_t)spread[(word >> 8) & 0xff] << 16;
    product[2 * i + 1] = spread[(word >> 16) & 0xff] | (uint32_t)spread[word >> 24] << 16;
  }
}

void gf2m_square(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  EC_COUNT(squarings);
  uint32_t product[2 * EC_WORDS];
  WITH_CONSTANT_WORDS(field, expand, product, a);
  gf2m_reduce(field, result, product);
}
