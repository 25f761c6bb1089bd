#include "crypto/oef-8051/gf239.h"

__data gf239 gf239_a, gf239_b, gf239_c, gf239_spare;

bool gf239_is_zero(void) {
  for (uint8_t i = 0; i < GF239_DEGREE; i++) {
    if (gf239_c[i] != 0) return false;
  }
  return true;
}
