#include "crypto/modular/modular.h"

#include "crypto/modular/montgomery.h"
#include "crypto/modular/unit.h"

void modular_enter(const modular_ring* ring, uint32_t* to, const uint32_t* plain) {
  if (ring->shift == 0) {
    natural_copy(to, plain, ring->words);
  } else {
    modular_multiply(ring, to, plain, ring->entry);
  }
}

void modular_leave(const modular_ring* ring, uint32_t* plain, const uint32_t* residue) {
  if (ring->shift == 0) {
    natural_copy(plain, residue, ring->words);
  } else {
    static const uint32_t one[NATURAL_MAX_WORDS] = {1};
    modular_multiply(ring, plain, residue, one);
  }
}

void modular_add(const modular_ring* ring, uint32_t* to, const uint32_t* a, const uint32_t* b) {
  if (natural_add(to, a, b, ring->words) || natural_compare(to, ring->modulus, ring->words) >= 0) {
    natural_subtract(to, to, ring->modulus, ring->words);
  }
}

void modular_subtract(const modular_ring* ring, uint32_t* to, const uint32_t* a,
                      const uint32_t* b) {
  if (natural_subtract(to, a, b, ring->words)) natural_add(to, to, ring->modulus, ring->words);
}

void modular_start_product(const modular_ring* ring, uint32_t* to, const uint32_t* a,
                           const uint32_t* b) {
  if (ring->unit == MODULAR_IN_SOFTWARE) {
    montgomery_multiply(to, a, b, ring->modulus, ring->inverse[0], ring->words);
  } else {
    unit_start_product(ring, a, b);
  }
}

void modular_finish_product(const modular_ring* ring, uint32_t* to) {
  if (ring->unit != MODULAR_IN_SOFTWARE) unit_fetch_product(ring, to);
}

void modular_multiply(const modular_ring* ring, uint32_t* to, const uint32_t* a,
                      const uint32_t* b) {
  modular_start_product(ring, to, a, b);
  modular_finish_product(ring, to);
}
