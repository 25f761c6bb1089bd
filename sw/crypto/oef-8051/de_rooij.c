// De Rooij's method. k G is kept as a sum of terms, each a digit times a point. For the two largest
// digits, m P + n Q = (m mod n) P + n (floor(m / n) P + Q), which is repeated until one is left.
//
// 18 points need 612 bytes, more than the card's XRAM. So a point stays in ROM until it changes,
// and while all slots are taken, Q is chosen among the points that have one.
#include "crypto/oef-8051/curve.h"

#define SLOTS 13
#define NONE 0xFF

static __xdata curve_point slots[SLOTS];
static uint16_t free_slots;  // A bit for each.

// Term i starts with stored point i. Those that are not in use have the digit 0.
static __idata uint16_t digits[CURVE_STORED_POINTS];
static __idata uint8_t slot_of[CURVE_STORED_POINTS];

static void split(const __xdata uint8_t* k, uint8_t stride) {
  uint8_t bit = CURVE_ORDER_BITS;
  uint16_t digit = 0;
  for (uint8_t term = CURVE_STORED_POINTS; term-- != 0;) {
    const uint8_t lowest_bit = term * (2 * CURVE_ORDER_BITS / CURVE_STORED_POINTS) >> 1;
    while (bit != lowest_bit) {
      bit--;
      digit = digit << 1 | CURVE_SCALAR_BIT(k, bit);
    }
    slot_of[term] = NONE;
    digits[term] = 0;
    if (term % stride == 0) {
      digits[term] = digit;
      digit = 0;
    }
  }
  free_slots = (1U << SLOTS) - 1;
}

// The term with the largest digit, or with `other` given, the largest besides that can be changed.
static uint8_t largest(uint8_t other) {
  const bool needs_slot = other != NONE && free_slots == 0;
  uint8_t found = NONE;
  uint16_t most = 0;
  for (uint8_t term = 0; term < CURVE_STORED_POINTS; term++) {
    const uint16_t digit = digits[term];
    if (digit <= most || term == other || (needs_slot && slot_of[term] == NONE)) continue;
    most = digit;
    found = term;
  }
  return found;
}

static const curve_point* point_of(uint8_t term) {
  if (slot_of[term] == NONE) return &curve_stored_points[term];
  return &slots[slot_of[term]];
}

static void store_sum_as(uint8_t term) {
  if (slot_of[term] == NONE) {
    uint8_t slot = 0;
    while ((free_slots >> slot & 1) == 0) slot++;
    free_slots &= ~(1U << slot);
    slot_of[term] = slot;
  }
  curve_store(&slots[slot_of[term]]);
}

// The factor is not 0, and most often 1.
static void load_multiple(uint8_t term, uint16_t factor) {
  uint16_t bit = 1;
  while (bit <= factor >> 1) bit <<= 1;
  curve_load(point_of(term));
  while ((bit >>= 1) != 0) {
    curve_double();
    if (factor & bit) curve_add(point_of(term));
  }
}

void curve_de_rooij(const __xdata uint8_t* k, uint8_t points) {
  split(k, CURVE_STORED_POINTS / points);
  for (;;) {
    const uint8_t first = largest(NONE), second = largest(first);
    if (second == NONE) {
      load_multiple(first, digits[first]);
      return;
    }
    load_multiple(first, digits[first] / digits[second]);
    curve_add(point_of(second));
    store_sum_as(second);
    digits[first] %= digits[second];
    if (digits[first] == 0 && slot_of[first] != NONE) free_slots |= 1U << slot_of[first];
  }
}
