// k P on ecc.okada or ecc.orlando-paar.
#ifndef CRYPTO_EC2M_COPROCESSOR_H_
#define CRYPTO_EC2M_COPROCESSOR_H_

#include "crypto/ec2m/curve.h"
#include "drivers/device.h"

// Sets the field, and enables the coprocessor's interrupt. The caller enables its line in the
// interrupt controller, which then ends the core's sleep in ec_coprocessor_finish.
void ec_coprocessor_select(device_base ecc, const ec_curve* curve);

// Each starts on k * point, for a finite point, and returns once the coprocessor can go on alone.
// The ladder takes the low `steps` bits of k, and a time that depends on `steps` alone. It cannot
// take the point with x = 0.
void ec_coprocessor_start_ladder(device_base ecc, const ec_curve* curve, const ec_point* point,
                                 const uint32_t* k, unsigned steps);
// For these, k is below 2^order_bits, and the time depends on it. The core recodes k first.
void ec_coprocessor_start_double_and_add(device_base ecc, const ec_curve* curve,
                                         const ec_point* point, const uint32_t* k);
void ec_coprocessor_start_naf(device_base ecc, const ec_curve* curve, const ec_point* point,
                              const uint32_t* k);
// Only on a Koblitz curve, and for a point of the generator's order.
void ec_coprocessor_start_tau_naf(device_base ecc, const ec_curve* curve, const ec_point* point,
                                  const uint32_t* k);

// Sleeps until the product is there. False if the coprocessor refused, for a reason that the
// result's warnings give.
bool ec_coprocessor_finish(device_base ecc, const ec_curve* curve, ec_point* product);

#endif  // CRYPTO_EC2M_COPROCESSOR_H_
