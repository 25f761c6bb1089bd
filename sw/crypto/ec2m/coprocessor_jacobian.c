#include "crypto/ec2m/coprocessor.h"
#include "crypto/ec2m/coprocessor_point.h"
#include "crypto/ec2m/recode.h"
#include "drivers/ecc.h"

static void start(device_base ecc, const ec_curve* curve, const ec_point* point,
                  uint32_t operation) {
  const unsigned degree = curve->field->degree;
  uint32_t a[EC_WORDS];
  number_clear(a, curve->field->words);
  a[0] = curve->a;
  write_point(ecc, point, degree);
  ecc_write(ecc, ECC_CURVE_A, a, degree);  // Each multiplication overwrites it.
  ecc_start(ecc, operation, 0, 0, 0);
}

static void set_digits(device_base ecc, const ec_digits* digits) {
  ecc_set_scalar(ecc, digits->nonzero, digits->length);
  ecc_write(ecc, ECC_SIGNS, digits->negative, digits->length);
}

void ec_coprocessor_start_double_and_add(device_base ecc, const ec_curve* curve,
                                         const ec_point* point, const uint32_t* k) {
  ecc_set_scalar(ecc, k, number_bits(k, curve->field->words));
  start(ecc, curve, point, ECC_DOUBLE_AND_ADD);
}

void ec_coprocessor_start_naf(device_base ecc, const ec_curve* curve, const ec_point* point,
                              const uint32_t* k) {
  ec_digits digits;
  ec_naf(curve, &digits, k);
  set_digits(ecc, &digits);
  start(ecc, curve, point, ECC_NAF);
}

void ec_coprocessor_start_tau_naf(device_base ecc, const ec_curve* curve, const ec_point* point,
                                  const uint32_t* k) {
  ec_digits digits;
  ec_tau_naf(curve, &digits, k);
  set_digits(ecc, &digits);
  start(ecc, curve, point, ECC_TAU_NAF);
}
