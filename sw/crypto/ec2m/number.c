#include "crypto/ec2m/number.h"

#include "crypto/frugal.h"

void number_clear(uint32_t* result, unsigned words) {
  while (words-- > 0) result[words] = 0;
}

void number_copy(uint32_t* result, const uint32_t* a, unsigned words) {
  while (words-- > 0) result[words] = a[words];
}

bool number_is_zero(const uint32_t* a, unsigned words) {
  uint32_t any = 0;
  while (words-- > 0) any |= a[words];
  return any == 0;
}

int number_compare(const uint32_t* a, const uint32_t* b, unsigned words) {
  while (words-- > 0)
    if (a[words] != b[words]) return a[words] < b[words] ? -1 : 1;
  return 0;
}

bool number_bit(const uint32_t* a, unsigned index) { return (a[index / 32] >> (index % 32)) & 1; }

unsigned number_bits(const uint32_t* a, unsigned words) {
  static const uint8_t nibble_bits[16] = {0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4};
  uint32_t top;
  do {
    if (words == 0) return 0;
    top = a[--words];
  } while (top == 0);
  unsigned bits = 32 * words;
  if (top >> 16) top >>= 16, bits += 16;
  if (top >> 8) top >>= 8, bits += 8;
  if (top >> 4) top >>= 4, bits += 4;
  return bits + nibble_bits[top];
}

uint32_t number_add(uint32_t* result, const uint32_t* a, const uint32_t* b, unsigned words) {
  uint8_t carry = 0;
  for (unsigned i = 0; i < words; i++) {
    const uint32_t term = b[i] + carry;
    const uint32_t sum = a[i] + term;
    carry = (term < carry) | (sum < term);
    result[i] = sum;
  }
  return carry;
}

uint32_t number_subtract(uint32_t* result, const uint32_t* a, const uint32_t* b, unsigned words) {
  uint8_t borrow = 0;
  for (unsigned i = 0; i < words; i++) {
    const uint32_t term = b[i] + borrow;
    const uint32_t from = a[i];
    borrow = (term < borrow) | (from < term);
    result[i] = from - term;
  }
  return borrow;
}

void number_shift_right(uint32_t* result, const uint32_t* a, unsigned places, unsigned words) {
  const uint8_t bits = places % 32;
  unsigned from = places / 32;
  for (unsigned i = 0; i < words; i++) {
    uint32_t word = from < words ? a[from] >> bits : 0;
    if (++from < words && bits != 0) word |= a[from] << (32 - bits);
    result[i] = word;
  }
}

// The 8051 multiplies bytes, and SDCC stores the low one first.
#ifdef __SDCC
typedef uint8_t limb;
typedef uint16_t double_limb;
#else
typedef uint32_t limb;
typedef uint64_t double_limb;
#endif
#define LIMBS_PER_WORD (4 / sizeof(limb))

// Adds factor * a to the `count` limbs of `sum`, and stores the carry after them.
static void add_row(limb* sum, const limb* a, unsigned count, limb factor) {
  limb carry = 0;
  while (count-- > 0) {
    const double_limb column = (double_limb)*a++ * factor + *sum + carry;
    *sum++ = (limb)column;
    carry = (limb)(column >> (8 * sizeof(limb)));
  }
  *sum = carry;
}

void number_multiply(uint32_t* product, const uint32_t* a, unsigned a_words, const uint32_t* b,
                     unsigned b_words) {
  number_clear(product, a_words);
  for (unsigned i = 0; i < b_words * LIMBS_PER_WORD; i++)
    add_row((limb*)product + i, (const limb*)a, a_words * LIMBS_PER_WORD, ((const limb*)b)[i]);
}

static void set_byte(uint32_t* a, unsigned index, uint8_t byte) {
  a[index / 4] |= (uint32_t)byte << (8 * (index % 4));
}

bool number_from_bytes(uint32_t* result, unsigned words, const uint8_t* bytes, unsigned length) {
  uint8_t dropped = 0;
  number_clear(result, words);
  for (; length > 4 * words; length--) dropped |= *bytes++;
  while (length-- > 0) set_byte(result, length, *bytes++);
  return dropped == 0;
}

void number_to_bytes(uint8_t* bytes, unsigned length, const uint32_t* a, unsigned words) {
  for (; length > 4 * words; length--) *bytes++ = 0;
  while (length-- > 0) *bytes++ = (uint8_t)(a[length / 4] >> (8 * (length % 4)));
}
