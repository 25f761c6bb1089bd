#include "crypto/ec2m/counters.h"
#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/hankerson/multiply.h"
#include "crypto/ec2m/ladder.h"

// Starts from (p, 2p) at the top bit of k, so it takes a step fewer than k has bits.
void ec_multiply_montgomery(const ec_curve* curve, ec_point* result, const ec_point* p,
                            const uint32_t* k) {
  const gf2m_field* field = curve->field;
  const unsigned bits = number_bits(k, field->words);
  if (bits == 0 || p->infinity) {
    result->infinity = true;
    return;
  }
  ec_rung rungs[2];
  number_copy(rungs[0].x, p->x, field->words);
  number_clear(rungs[0].z, field->words);
  rungs[0].z[0] = 1;
  EC_COUNT(doublings);
  gf2m_square(field, rungs[1].z, p->x);
  gf2m_square(field, rungs[1].x, rungs[1].z);
  gf2m_add(field, rungs[1].x, rungs[1].x, curve->b);
  ec_climb(curve, result, p, rungs, k, bits - 1);
}
