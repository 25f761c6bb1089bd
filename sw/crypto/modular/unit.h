// The commands behind modular.h, for a ring that has a unit.
#ifndef CRYPTO_MODULAR_UNIT_H_
#define CRYPTO_MODULAR_UNIT_H_

#include "crypto/modular/modular.h"

// For the ring's bits. False if the unit does not multiply, or not at that length.
bool unit_ask_shifts(const modular_ring* ring, unsigned* shift, unsigned* reciprocal_shift);
// Tries a product, since only that tells whether the modulus suits the datapath.
bool unit_accepts(const modular_ring* ring);

// The unit holds one running product. These three return while it is still at work.
void unit_start_product(const modular_ring* ring, const uint32_t* a, const uint32_t* b);
void unit_set_product(const modular_ring* ring, const uint32_t* value);
// By `factor`, or by itself if that is null.
void unit_extend_product(const modular_ring* ring, const uint32_t* factor);
void unit_fetch_product(const modular_ring* ring, uint32_t* to);

// False if the unit has no such command, or refuses it.
bool unit_power(const modular_exponentiation* power);
bool unit_power_pair(const modular_exponentiation* first, const modular_exponentiation* second);

// Waits for any command, and clears the interrupt. Aborts after a refusal or an alarm.
void unit_wait(device_base unit);

#endif  // CRYPTO_MODULAR_UNIT_H_
