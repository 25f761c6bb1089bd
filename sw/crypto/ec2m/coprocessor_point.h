// Private to coprocessor.c and coprocessor_jacobian.c. It is static so that GCC spends no call.
#ifndef CRYPTO_EC2M_COPROCESSOR_POINT_H_
#define CRYPTO_EC2M_COPROCESSOR_POINT_H_

#include "crypto/ec2m/curve.h"
#include "drivers/ecc.h"

static void write_point(device_base ecc, const ec_point* point, unsigned degree) {
  ecc_write(ecc, ECC_POINT_X, point->x, degree);
  ecc_write(ecc, ECC_POINT_Y, point->y, degree);
}

#endif  // CRYPTO_EC2M_COPROCESSOR_POINT_H_
