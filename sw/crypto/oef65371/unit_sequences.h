// The field routines as sequences of the unit's instructions, in 16-bit mode. The file that
// includes this one defines ISSUE(instruction), and EACH(i, count) to repeat a statement.
//
// Every element is in both X and Y memory, so that any two can be multiplied. X0 and Y0 go round
// the operands, as rings of ten words. X1 and Y1 point into the result.
#ifndef CRYPTO_OEF65371_UNIT_SEQUENCES_H_
#define CRYPTO_OEF65371_UNIT_SEQUENCES_H_

#include "crypto/oef65371/specialize.h"
#include "drivers/dsp.h"

#define U DSP_UNSIGNED

// Constants are in registers, since an instruction with a number costs the host more.
#define MODULUS DSP_R0
#define DROP_QUOTIENT DSP_R1  // For the division.
#define DROP_LOW_WORD DSP_R1  // For the shifts.
#define TIMES_4 DSP_R2
#define TIMES_32 DSP_R3
#define WORTH_OF_HIGH DSP_R1  // For the multiplications.
#define WORTH_OF_GUARD DSP_R2
#define LOW_WORD DSP_R4
#define KEPT_1 DSP_R5
#define KEPT_2 DSP_R6
#define KEPT_3 DSP_R7

// A column's sum is below 19 p^2, so its quotient has 21 bits.
#define DIVISION_STEPS 21

INLINED void emit_start(oef_reduction by) {
  ISSUE(DSP_MOVE(DSP_MODE, DSP_NUMBER(DSP_MODE_NARROW)));
  ISSUE(DSP_MOVE(DSP_X0_MODULO, DSP_NUMBER(OEF_DEGREE)));
  ISSUE(DSP_MOVE(DSP_Y0_MODULO, DSP_NUMBER(OEF_DEGREE)));
  ISSUE(DSP_MOVE(MODULUS, DSP_NUMBER(OEF_P)));
  if (by == OEF_DIVISION) {  // B keeps the divisor for good.
    ISSUE(DSP_LOAD(DSP_B, U(MODULUS)));
    ISSUE(DSP_SHIFT(DSP_B, DSP_NUMBER(DIVISION_STEPS - 1)));
    ISSUE(DSP_MOVE(DROP_QUOTIENT, DSP_NUMBER(-DIVISION_STEPS)));
  } else if (by == OEF_SHIFTS) {
    ISSUE(DSP_MOVE(DROP_LOW_WORD, DSP_NUMBER(-16)));
    ISSUE(DSP_MOVE(TIMES_4, DSP_NUMBER(2)));
    ISSUE(DSP_MOVE(TIMES_32, DSP_NUMBER(5)));
  } else {
    ISSUE(DSP_MOVE(WORTH_OF_HIGH, DSP_NUMBER(OEF_C)));
    ISSUE(DSP_MOVE(WORTH_OF_GUARD, DSP_NUMBER(OEF_C * OEF_C)));
  }
}

// For -p <= A < p, where the high word is -1 or 0.
INLINED void emit_add_p_if_negative(void) { ISSUE(DSP_MSU(DSP_A, DSP_AH, U(MODULUS))); }

// For 0 <= A < 2p.
INLINED void emit_below_p(void) {
  ISSUE(DSP_SUB(DSP_A, U(MODULUS)));
  emit_add_p_if_negative();
}

// Puts 165 = 5 * 33 in the place of 2^16.
INLINED void emit_fold_by_shifts(void) {
  ISSUE(DSP_MOVE(LOW_WORD, DSP_AL));
  ISSUE(DSP_SHIFT(DSP_A, DROP_LOW_WORD));
  ISSUE(DSP_LOAD(DSP_B, DSP_A));
  ISSUE(DSP_SHIFT(DSP_B, TIMES_4));
  ISSUE(DSP_ADD(DSP_A, DSP_B));
  ISSUE(DSP_LOAD(DSP_B, DSP_A));
  ISSUE(DSP_SHIFT(DSP_B, TIMES_32));
  ISSUE(DSP_ADD(DSP_A, DSP_B));
  ISSUE(DSP_ADD(DSP_A, U(LOW_WORD)));
}

// A = A mod p.
INLINED void emit_reduce(oef_reduction by) {
  if (by == OEF_DIVISION) {
    EACH(step, DIVISION_STEPS) ISSUE(DSP_DIVIDE(DSP_A, DSP_B));
    ISSUE(DSP_SHIFT(DSP_A, DROP_QUOTIENT));
  } else if (by == OEF_SHIFTS) {
    EACH(fold, 3) emit_fold_by_shifts();  // From 37 bits to 28, to 20, and to below 2p.
    emit_below_p();
  } else {
    ISSUE(DSP_MUL(DSP_B, DSP_AG, WORTH_OF_GUARD));
    ISSUE(DSP_MAC(DSP_B, U(DSP_AH), WORTH_OF_HIGH));
    ISSUE(DSP_ADD(DSP_B, U(DSP_AL)));  // 24 bits.
    ISSUE(DSP_MUL(DSP_A, DSP_BH, WORTH_OF_HIGH));
    ISSUE(DSP_ADD(DSP_A, U(DSP_BL)));
    emit_below_p();
  }
}

INLINED void emit_store(void) {
  ISSUE(DSP_MOVE(DSP_X1_INC, DSP_AL));
  ISSUE(DSP_MOVE(DSP_Y1_INC, DSP_AL));
}

INLINED void emit_add(void) {
  EACH(i, OEF_DEGREE) {
    ISSUE(DSP_LOAD(DSP_A, U(DSP_X0_INC)));
    ISSUE(DSP_ADD(DSP_A, U(DSP_Y0_INC)));
    emit_below_p();
    emit_store();
  }
}

INLINED void emit_subtract(void) {
  EACH(i, OEF_DEGREE) {
    ISSUE(DSP_LOAD(DSP_A, U(DSP_X0_INC)));
    ISSUE(DSP_SUB(DSP_A, U(DSP_Y0_INC)));
    emit_add_p_if_negative();
    emit_store();
  }
}

INLINED void emit_multiply_each(oef_reduction by) {
  EACH(i, OEF_DEGREE) {
    ISSUE(DSP_MUL(DSP_A, U(DSP_X0_INC), U(DSP_Y0_INC)));
    emit_reduce(by);
    emit_store();
  }
}

// The paper's Algorithm 1. In column k, X0 goes up from a[k + 1] and Y0 down from b[9]. The first
// 9 - k terms have the degree k + 10, and are doubled.
#define PRODUCT_X0 1
#define PRODUCT_Y0 9
INLINED void emit_product(oef_reduction by, int columns) {
  ISSUE(DSP_MOVE(DSP_X0_STEP, DSP_NUMBER(2)));
  EACH(k, columns) {
    EACH(term, OEF_DEGREE) {
      if (term == 0) {
        ISSUE(DSP_MUL(DSP_A, U(DSP_X0_INC), U(DSP_Y0_DEC)));
      } else if (term < OEF_DEGREE - 1) {
        ISSUE(DSP_MAC(DSP_A, U(DSP_X0_INC), U(DSP_Y0_DEC)));
      } else {
        ISSUE(DSP_MAC(DSP_A, U(DSP_X0_BY_STEP), U(DSP_Y0_DEC)));
      }
      if (term + 1 == OEF_DEGREE - 1 - k) ISSUE(DSP_ADD(DSP_A, DSP_A));
    }
    emit_reduce(by);
    emit_store();
  }
}

// The products of two different coefficients in column k of a square, each once. The pointers part
// at the middle of degree k + 10, and meet again at that of degree k.
INLINED void emit_pairs(int k) {
  EACH(pair, 4) {
    if (pair == 0) {
      ISSUE(DSP_MUL(DSP_A, U(DSP_X0_INC), U(DSP_Y0_DEC)));
    } else if (pair < 3 || k % 2 == 1) {
      ISSUE(DSP_MAC(DSP_A, U(DSP_X0_INC), U(DSP_Y0_DEC)));
    } else {
      ISSUE(DSP_MAC(DSP_A, U(DSP_X0_INC), U(DSP_Y0_BY_STEP)));
    }
    if (pair + 1 == 4 - k / 2) ISSUE(DSP_ADD(DSP_A, DSP_A));
  }
  if (k % 2 == 1) ISSUE(DSP_MAC(DSP_A, U(DSP_X0_BY_STEP), U(DSP_Y0_BY_STEP)));
}

#define SQUARE_X0 5
#define SQUARE_Y0 4
INLINED void emit_square(oef_reduction by) {
  ISSUE(DSP_MOVE(DSP_X0_STEP, DSP_NUMBER(6)));
  ISSUE(DSP_MOVE(DSP_Y0_STEP, DSP_NUMBER(4)));
  EACH(k, OEF_DEGREE) {
    if (k % 2 == 0) {  // Also has a[k/2 + 5]^2, twice, and a[k/2]^2.
      ISSUE(DSP_MOVE(KEPT_1, DSP_X0_INC));
      emit_pairs(k);
      ISSUE(DSP_MAC(DSP_A, U(KEPT_1), U(KEPT_1)));
      ISSUE(DSP_ADD(DSP_A, DSP_A));
      ISSUE(DSP_MOVE(KEPT_1, DSP_X0_BY_STEP));
      ISSUE(DSP_MAC(DSP_A, U(KEPT_1), U(KEPT_1)));
    } else {
      emit_pairs(k);
      ISSUE(DSP_ADD(DSP_A, DSP_A));
    }
    emit_reduce(by);
    emit_store();
  }
}

INLINED void emit_squarings(oef_reduction by, int count) {
  EACH(i, count) {
    ISSUE(DSP_MUL(DSP_A, U(DSP_AL), U(DSP_AL)));
    emit_reduce(by);
  }
}

// A macro, because a place must be a constant.
#define EMIT_RAISE_AND_MULTIPLY(by, squarings, factor) \
  emit_squarings(by, squarings);                       \
  ISSUE(DSP_MUL(DSP_A, U(DSP_AL), U(factor)));         \
  emit_reduce(by)

// Raises to p - 2, which is 11111111 01 011 001 in binary.
INLINED void emit_invert_subfield(oef_reduction by) {
  ISSUE(DSP_LOAD(DSP_A, U(DSP_X0_AT)));
  ISSUE(DSP_MOVE(KEPT_1, DSP_AL));  // x
  EMIT_RAISE_AND_MULTIPLY(by, 1, KEPT_1);
  ISSUE(DSP_MOVE(KEPT_2, DSP_AL));  // x^3
  EMIT_RAISE_AND_MULTIPLY(by, 2, KEPT_2);
  ISSUE(DSP_MOVE(KEPT_3, DSP_AL));  // x^15
  EMIT_RAISE_AND_MULTIPLY(by, 4, KEPT_3);
  EMIT_RAISE_AND_MULTIPLY(by, 2, KEPT_1);
  EMIT_RAISE_AND_MULTIPLY(by, 3, KEPT_2);
  EMIT_RAISE_AND_MULTIPLY(by, 3, KEPT_1);
  EACH(i, OEF_DEGREE) emit_store();
}

// Sets FLAG_ZERO if the element is zero.
INLINED void emit_test(void) {
  ISSUE(DSP_LOAD(DSP_A, U(DSP_X0_INC)));
  EACH(i, OEF_DEGREE - 1) ISSUE(DSP_ADD(DSP_A, U(DSP_X0_INC)));
}

typedef enum {
  START,
  ADD,
  SUBTRACT,
  MULTIPLY,
  MULTIPLY_EACH,
  CONSTANT_TERM,
  SQUARE,
  INVERT_SUBFIELD,
  REDUCE,
  TEST,
  SEQUENCES
} sequence;

INLINED void emit(sequence which, oef_reduction by) {
  switch (which) {
    case START: emit_start(by); break;
    case ADD: emit_add(); break;
    case SUBTRACT: emit_subtract(); break;
    case MULTIPLY: emit_product(by, OEF_DEGREE); break;
    case MULTIPLY_EACH: emit_multiply_each(by); break;
    case CONSTANT_TERM: emit_product(by, 1); break;
    case SQUARE: emit_square(by); break;
    case INVERT_SUBFIELD: emit_invert_subfield(by); break;
    case REDUCE: emit_reduce(by); break;
    case TEST: emit_test(); break;
    case SEQUENCES: break;
  }
}

#endif  // CRYPTO_OEF65371_UNIT_SEQUENCES_H_
