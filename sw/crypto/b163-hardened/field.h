// Puts routines without tables in the place of those of crypto/gf163.h, for the rest of the file.
// They have names of their own, so that an image can hold both kinds.
#ifndef CRYPTO_B163_HARDENED_FIELD_H_
#define CRYPTO_B163_HARDENED_FIELD_H_

#include "crypto/gf163.h"

void hardened_field_multiply(gf163 result, const gf163 a, const gf163 b);
void hardened_field_square(gf163 result, const gf163 a);
void hardened_field_invert(gf163 result, const gf163 a);

#define gf163_multiply hardened_field_multiply
#define gf163_square hardened_field_square
#define gf163_invert hardened_field_invert

#endif  // CRYPTO_B163_HARDENED_FIELD_H_
