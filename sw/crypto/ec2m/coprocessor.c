#include "crypto/ec2m/coprocessor.h"

#include "crypto/ec2m/coprocessor_point.h"
#include "drivers/cpu.h"
#include "drivers/ecc.h"

void ec_coprocessor_select(device_base ecc, const ec_curve* curve) {
  ecc_set_field(ecc, curve->field->degree, curve->field->low_terms);
  ecc_write(ecc, ECC_CURVE_B, curve->b, curve->field->degree);
  ecc_enable_interrupt(ecc);
}

void ec_coprocessor_start_ladder(device_base ecc, const ec_curve* curve, const ec_point* point,
                                 const uint32_t* k, unsigned steps) {
  write_point(ecc, point, curve->field->degree);
  ecc_start_ladder(ecc, k, steps);
}

bool ec_coprocessor_finish(device_base ecc, const ec_curve* curve, ec_point* product) {
  while (ecc_busy(ecc)) cpu_sleep();
  const bool failed = ecc_failed(ecc);
  product->infinity = ecc_at_infinity(ecc);
  ecc_read(ecc, ECC_RESULT_X, product->x, curve->field->degree);
  ecc_read(ecc, ECC_RESULT_Y, product->y, curve->field->degree);
  ecc_acknowledge(ecc);
  return !failed;
}
