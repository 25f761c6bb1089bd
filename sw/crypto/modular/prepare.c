// Works out a ring's constants.
#include <stddef.h>

#include "crypto/modular/constants.h"
#include "crypto/modular/modular.h"
#include "crypto/modular/unit.h"

static void find_entry(modular_ring* ring) {
  const unsigned words = 2 * ring->shift / 32 + 1;
  uint32_t power[NATURAL_WIDE_WORDS];
  natural_set_power_of_two(power, 2 * ring->shift, words);
  natural_divide(NULL, ring->entry, power, words, ring->modulus, ring->words);
}

static bool prepare_unit(modular_ring* ring) {
  unsigned reciprocal_shift = 0;
  if (!unit_ask_shifts(ring, &ring->shift, &reciprocal_shift)) return false;
  // A user's own unit might ask for more than there is room for.
  if (2 * ring->shift >= 32 * NATURAL_WIDE_WORDS) return false;
  if (reciprocal_shift + 2 > ring->bits + 32 * MODULAR_RECIPROCAL_WORDS) return false;
  ring->reciprocal_bits =
      constants_reciprocal(ring->reciprocal, reciprocal_shift, ring->modulus, ring->bits);
  return unit_accepts(ring);
}

bool modular_prepare(modular_ring* ring, device_base unit, const uint32_t* modulus,
                     unsigned words) {
  ring->unit = unit;
  ring->bits = natural_bits(modulus, words);
  ring->words = NATURAL_WORDS_FOR(ring->bits);
  natural_copy(ring->modulus, modulus, ring->words);
  constants_inverse(ring->inverse, ring->modulus, ring->words);
  if (unit == MODULAR_IN_SOFTWARE || !prepare_unit(ring)) {
    ring->unit = MODULAR_IN_SOFTWARE;
    ring->shift = 32 * ring->words;
  }
  find_entry(ring);
  return ring->unit == unit;
}
