#include "crypto/ecdsa/sign.h"

void ecdsa_leftmost_bits(const ec_curve* curve, uint32_t* e, const uint8_t* bytes,
                         unsigned length) {
  const unsigned words = curve->field->words, bits = curve->order_bits;
  if (length > (bits + 7) / 8) length = (bits + 7) / 8;
  number_from_bytes(e, words, bytes, length);
  if (8 * length > bits) number_shift_right(e, e, 8 * length - bits, words);
}
