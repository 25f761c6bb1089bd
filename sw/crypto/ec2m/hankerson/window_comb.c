#include "crypto/ec2m/window_comb.h"

#include "crypto/ec2m/hankerson/field.h"

void gf2m_window_comb(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                      const uint32_t* b) {
  uint32_t product[2 * EC_WORDS];
  WITH_CONSTANT_WORDS(field, window_comb, product, a, b);
  gf2m_reduce(field, result, product);
}
