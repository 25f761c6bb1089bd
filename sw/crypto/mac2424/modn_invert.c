// Inversion by the division steps of Bernstein and Yang, "Fast constant-time gcd computation and
// modular inversion", with delta starting at 1/2. This form branches, and stops once g is zero.
//
// f = d * a and g = e * a mod n throughout, from f = n and g = a to f = +-1 and g = 0. A round
// takes 14 steps on the lowest limbs alone, which gives a matrix, and then multiplies (f, g) and
// (d, e) by it. 14 is the most for which the matrix fits in signed words.
#include "crypto/mac2424/modn.h"
#include "crypto/mac2424/unit.h"
#include "crypto/modn.h"

// The unit has no AND, so a limb lies at the top of its word, and AL cuts it from a sum. Only the
// highest limb is signed.
enum { BITS = 14, LIMBS = 12, PAD = 16 - BITS, ONE = 1 << PAD };
// f and d are in X memory, and g and e at the same addresses of Y memory.
enum { F_AND_G = 0, D_AND_E = LIMBS };

enum {
  F = DSP_R0,     // f's lowest limb
  G = DSP_R1,     // g's, times 2^step
  TURN = DSP_R2,  // the step from which delta is positive
  U = DSP_R3,     // the matrix times 2^14: f's row,
  V = DSP_R4,
  Q = DSP_R5,  // and g's
  R = DSP_R6,
  D_MULTIPLE = F,  // after the steps: the multiples of n that clear the lowest limbs of d and e
  E_MULTIPLE = G,
  SIGN = U,  // after the rounds: f
};

static uint32_t entry;

// During the steps g's row is packed in B as q + 2^16 r, so that one shift halves it. U and V are
// the two words of f's row, packed alike.
DRIVER_INLINE void emit_step(int step) {
  enum { CHOICE = 3, EXCHANGE = 16, SUM = 6 };  // The lengths of the three parts below.
  int scale = 1 << step;
  emit(DSP_LOAD(DSP_A, G));
  emit(DSP_SHIFT(DSP_A, DSP_NUMBER(39 - PAD - step)));  // Only g's lowest bit stays.
  emit(DSP_JUMP(DSP_IF_ZERO, DSP_NUMBER(1 + CHOICE + EXCHANGE + SUM)));

  emit(DSP_LOAD(DSP_A, DSP_NUMBER(step)));
  emit(DSP_SUB(DSP_A, TURN));
  emit(DSP_JUMP(DSP_IF_NEGATIVE, DSP_NUMBER(1 + EXCHANGE)));

  // (delta, f, g) = (-delta, g, g - f)
  emit(DSP_ADD(DSP_A, DSP_NUMBER(step + 1)));
  emit(DSP_MOVE(TURN, DSP_AL));
  emit(DSP_LOAD(DSP_A, G));
  emit(DSP_MSU(DSP_A, DSP_NUMBER(scale), F));
  emit(DSP_MOVE(G, DSP_AL));
  emit(DSP_SHIFT(DSP_A, DSP_NUMBER(-step)));
  emit(DSP_ADD(DSP_A, F));
  emit(DSP_MOVE(F, DSP_AL));
  emit(DSP_LOAD(DSP_A, V));
  emit(DSP_SHIFT(DSP_A, DSP_NUMBER(16)));
  emit(DSP_MOVE(DSP_AL, U));
  emit(DSP_MOVE(U, DSP_BL));
  emit(DSP_MOVE(V, DSP_BH));
  emit(DSP_SUB(DSP_B, DSP_A));
  emit(DSP_SHIFT(DSP_B, DSP_NUMBER(-1)));
  emit(DSP_JUMP(DSP_ALWAYS, DSP_NUMBER(1 + SUM + 1)));

  // g += f
  emit(DSP_LOAD(DSP_A, G));
  emit(DSP_MAC(DSP_A, DSP_NUMBER(scale), F));
  emit(DSP_MOVE(G, DSP_AL));
  emit(DSP_ADD(DSP_B, DSP_UNSIGNED(U)));
  emit(DSP_MAC(DSP_B, DSP_NUMBER(1 << 15), V));
  emit(DSP_MAC(DSP_B, DSP_NUMBER(1 << 15), V));

  emit(DSP_SHIFT(DSP_B, DSP_NUMBER(-1)));
}

// From the limbs at X0 and Y0 to U, V, Q and R.
static void emit_matrix(void) {
  emit(DSP_MOVE(F, DSP_X0_AT));
  emit(DSP_MOVE(G, DSP_Y0_AT));
  emit(DSP_MOVE(U, DSP_NUMBER(1 << BITS)));
  emit(DSP_MOVE(V, DSP_NUMBER(0)));
  emit(DSP_LOAD(DSP_B, U));
  emit(DSP_SHIFT(DSP_B, DSP_NUMBER(16)));
  for (int step = 0; step < BITS; step++) emit_step(step);
  emit(DSP_LOAD(DSP_A, TURN));
  emit(DSP_SUB(DSP_A, DSP_NUMBER(BITS)));
  emit(DSP_MOVE(TURN, DSP_AL));

  // Rounding gives back what a negative low word has borrowed from the high one.
  emit(DSP_MOVE(Q, DSP_BL));
  emit(DSP_ROUND(DSP_B));
  emit(DSP_MOVE(R, DSP_BH));
  emit(DSP_MOVE(DSP_AH, V));
  emit(DSP_MOVE(DSP_AL, U));
  emit(DSP_ROUND(DSP_A));
  emit(DSP_MOVE(V, DSP_AH));
}

// The multiple of n that makes a row times (d, e) divisible by 2^14.
DRIVER_INLINE void emit_multiple(unsigned multiple, unsigned of_d, unsigned of_e) {
  emit(DSP_MUL(DSP_A, of_d, DSP_X0_AT));
  emit(DSP_MAC(DSP_A, of_e, DSP_Y0_AT));
  emit(DSP_MUL(DSP_A, DSP_NUMBER(MINUS_N_INVERSE), DSP_AL));
  emit(DSP_MOVE(multiple, DSP_AL));
}

// Multiplies the pair at X0 and Y0 by the matrix and divides it by 2^14, to X1 and Y1. All four
// pointers end behind the pair. The multiples of n are signed, so d and e grow by n/2 a round at
// most. The limbs have room for 63 rounds of that, twice what the gcd of 163 bits can take.
static void emit_update(bool modulo_n) {
  for (unsigned i = 0; i < LIMBS; i++) {
    uint32_t kind = i < LIMBS - 1 ? DSP_UNSIGNED_BIT : 0;
    if (i == 0) {
      emit(DSP_MUL(DSP_A, U, DSP_UNSIGNED(DSP_X0_AT)));
      emit(DSP_MUL(DSP_B, Q, DSP_UNSIGNED(DSP_X0_INC)));
    } else {
      emit(DSP_MAC(DSP_A, U, DSP_X0_AT | kind));
      emit(DSP_MAC(DSP_B, Q, DSP_X0_INC | kind));
    }
    emit(DSP_MAC(DSP_A, V, DSP_Y0_AT | kind));
    emit(DSP_MAC(DSP_B, R, DSP_Y0_INC | kind));
    uint32_t n = modulo_n ? limb_of(modn_n, i, BITS) : 0;
    if (n != 0) {
      emit(DSP_MAC(DSP_A, DSP_NUMBER(n), D_MULTIPLE));
      emit(DSP_MAC(DSP_B, DSP_NUMBER(n), E_MULTIPLE));
    }
    if (i > 0) {
      emit(DSP_MOVE(DSP_X1_INC, DSP_AL));
      emit(DSP_MOVE(DSP_Y1_INC, DSP_BL));
    }
    emit(DSP_MUL(DSP_A, DSP_NUMBER(ONE), DSP_AH));
    emit(DSP_MUL(DSP_B, DSP_NUMBER(ONE), DSP_BH));
  }
  emit(DSP_MOVE(DSP_X1_INC, DSP_AL));
  emit(DSP_MOVE(DSP_Y1_INC, DSP_BL));
}

// All but g, which the core has put.
static void emit_start(void) {
  emit(DSP_MOVE(DSP_X0, DSP_NUMBER(F_AND_G)));
  for (unsigned i = 0; i < LIMBS; i++) {
    emit(DSP_MOVE(DSP_X0_INC, DSP_NUMBER(limb_of(modn_n, i, BITS) << PAD)));
  }
  emit(DSP_LOOP(DSP_NUMBER(LIMBS), 1));
  emit(DSP_MOVE(DSP_X0_INC, DSP_NUMBER(0)));
  emit(DSP_MOVE(DSP_Y0, DSP_NUMBER(D_AND_E)));
  emit(DSP_MOVE(DSP_Y0_INC, DSP_NUMBER(ONE)));
  emit(DSP_LOOP(DSP_NUMBER(LIMBS - 1), 1));
  emit(DSP_MOVE(DSP_Y0_INC, DSP_NUMBER(0)));
  emit(DSP_MOVE(TURN, DSP_NUMBER(0)));
}

static void emit_jump_if_not_zero(uint32_t target) {
  int32_t distance = (int32_t)(target - here());
  emit(DSP_JUMP(DSP_IF_NOT_ZERO, DSP_NUMBER(distance)));
}

static void emit_rounds(void) {
  uint32_t round = here();
  emit(DSP_MOVE(DSP_X0, DSP_NUMBER(F_AND_G)));
  emit(DSP_MOVE(DSP_Y0, DSP_X0));
  emit(DSP_MOVE(DSP_X1, DSP_X0));
  emit(DSP_MOVE(DSP_Y1, DSP_X0));
  emit_matrix();
  emit_update(false);
  emit_multiple(D_MULTIPLE, U, V);
  emit_multiple(E_MULTIPLE, Q, R);
  emit_update(true);

  // The lowest limb nearly always shows that g is not zero.
  emit(DSP_MOVE(DSP_Y0, DSP_NUMBER(F_AND_G)));
  emit(DSP_LOAD(DSP_A, DSP_UNSIGNED(DSP_Y0_INC)));
  emit_jump_if_not_zero(round);
  emit(DSP_LOOP(DSP_NUMBER(LIMBS - 1), 1));
  emit(DSP_ADD(DSP_A, DSP_UNSIGNED(DSP_Y0_INC)));
  emit_jump_if_not_zero(round);
}

// d = f * d less the nearest multiple of n. As n is so near 2^162, the highest limb tells which.
static void emit_finish(void) {
  emit(DSP_MOVE(DSP_X0, DSP_NUMBER(F_AND_G)));
  emit(DSP_LOAD(DSP_A, DSP_X0_AT));
  emit(DSP_SHIFT(DSP_A, DSP_NUMBER(-PAD)));
  emit(DSP_MOVE(SIGN, DSP_AL));
  emit(DSP_MOVE(DSP_X0, DSP_NUMBER(D_AND_E + LIMBS - 1)));
  emit(DSP_MUL(DSP_A, SIGN, DSP_X0_AT));
  emit(DSP_SHIFT(DSP_A, DSP_NUMBER(LIMBS * BITS - (MODN_BITS - 1))));
  emit(DSP_ROUND(DSP_A));
  emit(DSP_MUL(DSP_A, DSP_NUMBER(ONE), DSP_AH));
  emit(DSP_MOVE(D_MULTIPLE, DSP_AL));

  emit(DSP_MOVE(DSP_X0, DSP_NUMBER(D_AND_E)));
  emit(DSP_LOAD(DSP_A, DSP_NUMBER(0)));
  for (unsigned i = 0; i < LIMBS; i++) {
    uint32_t n = limb_of(modn_n, i, BITS);
    emit(DSP_MAC(DSP_A, SIGN, DSP_UNSIGNED(DSP_X0_AT)));  // The sign bits above it are dropped.
    if (n != 0) emit(DSP_MSU(DSP_A, DSP_NUMBER(n), D_MULTIPLE));
    emit(DSP_MOVE(DSP_X0_INC, DSP_AL));
    emit(DSP_MUL(DSP_A, DSP_NUMBER(ONE), DSP_AH));
  }
}

void dsp_modn_store_invert(void) {
  entry = here();
  emit_start();
  emit_rounds();
  emit_finish();
  emit(DSP_RETURN());
}

void dsp_modn_invert(u192 result, const u192 a) {
  dsp_port_put(DSP_Y0, F_AND_G);
  EVERY_LIMB
  for (unsigned i = 0; i < LIMBS; i++) dsp_port_put(DSP_Y0_INC, limb_of(a, i, BITS) << PAD);
  dsp_modn_run(entry);

  u192 d = {0};
  dsp_port_put(DSP_X0, D_AND_E);
  EVERY_LIMB
  for (unsigned i = 0; i < LIMBS; i++) {
    set_limb(d, i, BITS, (uint32_t)dsp_port_get(DSP_UNSIGNED(DSP_X0_INC)) >> PAD);
  }
  // -n < d < n, in two's complement of 168 bits.
  enum { TOP_BITS = LIMBS * BITS % 32 };
  uint32_t negative = d[U192_WORDS - 1] >> (TOP_BITS - 1);
  d[U192_WORDS - 1] -= negative << TOP_BITS;
  u192_add_if(result, d, modn_n, negative);
}
