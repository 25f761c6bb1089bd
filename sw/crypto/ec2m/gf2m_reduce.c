// Hankerson's Algorithm 6: reduction a word at a time.
#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/specialize.h"
#include "crypto/frugal.h"

SPECIALIZED void add_at(uint32_t* sum, uint32_t word, unsigned place) {
  sum[place / 32] ^= word << (place % 32);
  if (place % 32 != 0) sum[place / 32 + 1] ^= word >> (32 - place % 32);
}

// Modulo x^degree + x^high + x^middle + x^low + 1. A trinomial has middle = low = 0.
SPECIALIZED void reduce(uint32_t* restrict result, uint32_t* restrict product, unsigned degree,
                        uint8_t high, uint8_t middle, uint8_t low) FRUGAL {
  const unsigned top = degree / 32;
  EVERY_WORD
  for (unsigned i = (2 * degree - 2) / 32; i >= top; i--) {
    const uint32_t word = i == top ? product[i] >> (degree % 32) : product[i];
    const unsigned place = i == top ? 0 : 32 * i - degree;
    add_at(product, word, place);
    add_at(product, word, place + high);
    if (middle != 0) {
      add_at(product, word, place + middle);
      add_at(product, word, place + low);
    }
  }
  EVERY_WORD
  for (unsigned i = 0; i < top; i++) result[i] = product[i];
  result[top] = product[top] & (((uint32_t)1 << (degree % 32)) - 1);
}

void gf2m_reduce(const gf2m_field* field, uint32_t* result, uint32_t* product) {
  switch (field->degree) {
    case 163: reduce(result, product, 163, 7, 6, 3); break;
    case 167: reduce(result, product, 167, 6, 0, 0); break;
    case 233: reduce(result, product, 233, 74, 0, 0); break;
    case 283: reduce(result, product, 283, 12, 7, 5); break;
    case 409: reduce(result, product, 409, 87, 0, 0); break;
    default: reduce(result, product, 571, 10, 5, 2);
  }
}
