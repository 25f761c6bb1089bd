// Two Montgomery products with R = 2^176, the second of which cancels the 1/R of both. Each sums
// the columns of a * b + m * n in A, whose guard bits hold a column's carries.
#include "crypto/mac2424/modn.h"
#include "crypto/mac2424/unit.h"
#include "crypto/modn.h"

enum { BITS = 16, LIMBS = 11 };
// The first factor, which the product replaces, is at 0 in X memory. The rest is in Y memory.
enum { FACTOR = 0, QUOTIENT = LIMBS };

static const u192 r_squared = {0xc4e0e0b1, 0xcb679874, 0x9c55e513,
                               0x3488be6c, 0x1e0b4668, 0x00000001};

static uint32_t entry;

// A += a[i] * b[column - i] + n[i] * m[column - i], but for n[0], whose m is not known yet.
static void emit_column(unsigned column, const uint32_t n[LIMBS]) {
  unsigned first = column < LIMBS ? 0 : column - (LIMBS - 1);
  unsigned last = column - first;
  emit(DSP_MOVE(DSP_X0, DSP_NUMBER(first)));
  emit(DSP_MOVE(DSP_Y0, DSP_NUMBER(FACTOR + last)));
  for (unsigned i = first; i <= last; i++) {
    emit(DSP_MAC(DSP_A, DSP_UNSIGNED(DSP_X0_INC), DSP_UNSIGNED(DSP_Y0_DEC)));
  }
  bool pointing = false;
  for (unsigned i = first > 0 ? first : 1; i <= last; i++) {
    if (n[i] != 0) {
      if (!pointing) emit(DSP_MOVE(DSP_Y0, DSP_NUMBER(QUOTIENT + column - i)));
      emit(DSP_MAC(DSP_A, DSP_NUMBER(n[i]), DSP_UNSIGNED(DSP_Y0_DEC)));
    }
    pointing = n[i] != 0;
  }
}

// a = a * b / R mod n, below 2n.
static void emit_montgomery_product(void) {
  uint32_t n[LIMBS];
  for (unsigned i = 0; i < LIMBS; i++) n[i] = limb_of(modn_n, i, BITS);
  emit(DSP_LOAD(DSP_A, DSP_NUMBER(0)));
  emit(DSP_MOVE(DSP_X1, DSP_NUMBER(0)));
  emit(DSP_MOVE(DSP_Y1, DSP_NUMBER(QUOTIENT)));
  for (unsigned column = 0; column < 2 * LIMBS - 1; column++) {
    emit_column(column, n);
    if (column < LIMBS) {  // This limb of m clears the column.
      emit(DSP_MUL(DSP_B, DSP_NUMBER(MINUS_N_INVERSE), DSP_AL));
      emit(DSP_MOVE(DSP_Y1_INC, DSP_BL));
      emit(DSP_MAC(DSP_A, DSP_NUMBER(n[0]), DSP_UNSIGNED(DSP_BL)));
    } else {  // No later column reads the limb of a that this replaces.
      emit(DSP_MOVE(DSP_X1_INC, DSP_AL));
    }
    emit(DSP_SHIFT(DSP_A, DSP_NUMBER(-BITS)));
  }
  emit(DSP_MOVE(DSP_X1_INC, DSP_AL));
  emit(DSP_RETURN());
}

void dsp_modn_store_multiply(void) {
  uint32_t product = here();
  emit_montgomery_product();

  entry = here();
  emit(DSP_CALL(DSP_NUMBER(product)));
  emit(DSP_MOVE(DSP_Y0, DSP_NUMBER(FACTOR)));
  for (unsigned i = 0; i < LIMBS; i++) {
    emit(DSP_MOVE(DSP_Y0_INC, DSP_NUMBER(limb_of(r_squared, i, BITS))));
  }
  emit(DSP_CALL(DSP_NUMBER(product)));
  emit(DSP_RETURN());
}

void dsp_modn_multiply(u192 result, const u192 a, const u192 b) {
  dsp_port_put(DSP_X0, 0);
  dsp_port_put(DSP_Y0, FACTOR);
  EVERY_LIMB
  for (unsigned i = 0; i < LIMBS; i++) {
    dsp_port_put(DSP_X0_INC, limb_of(a, i, BITS));
    dsp_port_put(DSP_Y0_INC, limb_of(b, i, BITS));
  }
  dsp_modn_run(entry);

  u192 product = {0};
  dsp_port_put(DSP_X0, 0);
  EVERY_LIMB
  for (unsigned i = 0; i < LIMBS; i++) {
    set_limb(product, i, BITS, (uint32_t)dsp_port_get(DSP_UNSIGNED(DSP_X0_INC)));
  }
  modn_reduce(result, product);
}
