#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/window_comb.h"

void gf2m_multiply(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                   const uint32_t* b) {
  EC_COUNT(multiplications);
  uint32_t product[2 * EC_WORDS];
  WITH_CONSTANT_WORDS(field, window_comb, product, a, b);
  gf2m_reduce(field, result, product);
}
