#include "crypto/p256/curve.h"

const p256_number p256_prime = {0xffffffff, 0xffffffff, 0xffffffff, 0x00000000,
                                0x00000000, 0x00000000, 0x00000001, 0xffffffff};
const p256_number p256_order = {0xfc632551, 0xf3b9cac2, 0xa7179e84, 0xbce6faad,
                                0xffffffff, 0xffffffff, 0x00000000, 0xffffffff};
const p256_point p256_generator = {{0xd898c296, 0xf4a13945, 0x2deb33a0, 0x77037d81, 0x63a440f2,
                                    0xf8bce6e5, 0xe12c4247, 0x6b17d1f2},
                                   {0x37bf51f5, 0xcbb64068, 0x6b315ece, 0x2bce3357, 0x7c0f9e16,
                                    0x8ee7eb4a, 0xfe1a7f9b, 0x4fe342e2},
                                   false};
static const p256_number b = {0x27d2604b, 0x3bce3c3e, 0xcc53b0f6, 0x651d06b0,
                              0x769886bc, 0xb3ebbd55, 0xaa3a93e7, 0x5ac635d8};

bool p256_is_scalar(const p256_number k) {
  return !natural_equals(k, 0, P256_WORDS) && natural_compare(k, p256_order, P256_WORDS) < 0;
}

bool p256_in_range(const p256_point* point) {
  return natural_compare(point->x, p256_prime, P256_WORDS) < 0 &&
         natural_compare(point->y, p256_prime, P256_WORDS) < 0;
}

// y^2 = x^3 - 3x + b
bool p256_on_curve(const modular_ring* field, const p256_point* point) {
  p256_number left, x, right;
  modular_enter(field, left, point->y);
  modular_multiply(field, left, left, point->y);
  modular_enter(field, x, point->x);
  modular_multiply(field, right, x, point->x);
  modular_subtract(field, right, right, (p256_number){3});
  modular_multiply(field, right, right, x);
  modular_add(field, right, right, b);
  return natural_compare(left, right, P256_WORDS) == 0;
}
