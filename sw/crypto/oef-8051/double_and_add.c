#include "crypto/oef-8051/curve.h"

void curve_double_and_add(const __xdata uint8_t* k) {
  uint8_t bit = (uint8_t)(CURVE_ORDER_BITS - 1);
  while (!CURVE_SCALAR_BIT(k, bit)) bit--;
  curve_load(&curve_stored_points[0]);
  while (bit-- != 0) {
    curve_double();
    if (CURVE_SCALAR_BIT(k, bit)) curve_add(&curve_stored_points[0]);
  }
}
