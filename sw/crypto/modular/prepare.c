// Works out a ring's constants.
#include <stddef.h>

#include "crypto/modular/modular.h"
#include "crypto/modular/montgomery.h"
#include "crypto/modular/unit.h"

static void find_inverse(modular_ring* ring) {
  const uint64_t low = (uint64_t)(ring->words > 1 ? ring->modulus[1] : 0) << 32 | ring->modulus[0];
  uint64_t inverse = montgomery_inverse(ring->modulus[0]);
  inverse *= 2 + low * inverse;
  ring->inverse[0] = (uint32_t)inverse;
  ring->inverse[1] = (uint32_t)(inverse >> 32);
}

static void find_entry(modular_ring* ring) {
  const unsigned words = 2 * ring->shift / 32 + 1;
  uint32_t power[NATURAL_WIDE_WORDS];
  natural_set_power_of_two(power, 2 * ring->shift, words);
  natural_divide(NULL, ring->entry, power, words, ring->modulus, ring->words);
}

static void find_reciprocal(modular_ring* ring, unsigned shift) {
  ring->reciprocal_bits = shift == 0 ? 0 : shift - ring->bits + 2;
  if (shift == 0) return;
  const unsigned words = shift / 32 + 1;
  uint32_t power[NATURAL_WIDE_WORDS];
  natural_set_power_of_two(power, shift, words);
  natural_divide(power, NULL, power, words, ring->modulus, ring->words);
  natural_copy(ring->reciprocal, power, NATURAL_WORDS_FOR(ring->reciprocal_bits));
}

static bool prepare_unit(modular_ring* ring) {
  unsigned reciprocal_shift = 0;
  if (!unit_ask_shifts(ring, &ring->shift, &reciprocal_shift)) return false;
  // A user's own unit might ask for more than there is room for.
  if (2 * ring->shift >= 32 * NATURAL_WIDE_WORDS) return false;
  if (reciprocal_shift + 2 > ring->bits + NATURAL_MAX_BITS) return false;
  find_reciprocal(ring, reciprocal_shift);
  return unit_accepts(ring);
}

bool modular_prepare(modular_ring* ring, device_base unit, const uint32_t* modulus,
                     unsigned words) {
  ring->unit = unit;
  ring->bits = natural_bits(modulus, words);
  ring->words = NATURAL_WORDS_FOR(ring->bits);
  natural_copy(ring->modulus, modulus, ring->words);
  find_inverse(ring);
  if (unit == MODULAR_IN_SOFTWARE || !prepare_unit(ring)) {
    ring->unit = MODULAR_IN_SOFTWARE;
    ring->shift = 32 * ring->words;
  }
  find_entry(ring);
  return ring->unit == unit;
}
