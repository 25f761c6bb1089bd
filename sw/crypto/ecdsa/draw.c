#include "crypto/ec2m/order.h"
#include "crypto/ecdsa/sign.h"
#include "drivers/random.h"

// Rejection keeps the scalar uniform; at least half of all draws pass.
void ecdsa_draw_scalar(const ec_curve* curve, uint32_t* scalar, device_base source) {
  const unsigned words = curve->field->words;
  const uint32_t top_mask = ((uint32_t)1 << curve->order_bits % 32) - 1;
  do {
    for (unsigned i = 0; i < words; i++) scalar[i] = random_word(source);
    scalar[curve->order_bits / 32] &= top_mask;
  } while (!order_in_range(curve, scalar));
}
