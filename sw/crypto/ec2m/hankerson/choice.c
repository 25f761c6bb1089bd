#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/hankerson/field.h"

static gf2m_multiplication* multiply = gf2m_window_comb;
static gf2m_inversion* invert = gf2m_euclid;

void gf2m_choose(gf2m_multiplication* multiplication, gf2m_inversion* inversion) {
  multiply = multiplication;
  invert = inversion;
}

void gf2m_multiply(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                   const uint32_t* b) {
  EC_COUNT(multiplications);
  multiply(field, result, a, b);
}

void gf2m_invert(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  EC_COUNT(inversions);
  invert(field, result, a);
}
