// The host's side of the unit's routines: it sets the pointers, and has a sequence run. The file
// that includes this one defines PUT(place, value), GET(place) and RUN(sequence, by), and
// PREPARE(by) for what must come before the first RUN.
#ifndef CRYPTO_OEF65371_UNIT_ROUTINES_H_
#define CRYPTO_OEF65371_UNIT_ROUTINES_H_

#include "crypto/oef65371/unit_sequences.h"

// For a sequence that has no reduction.
#define ANY OEF_DIVISION

INLINED void start(oef_reduction by) {
  PREPARE(by);
  RUN(START, by);
}

INLINED void point_at(oef result, oef x0, oef y0) {
  PUT(DSP_X0, x0);
  PUT(DSP_Y0, y0);
  PUT(DSP_X1, result);
  PUT(DSP_Y1, result);
}

static void add(oef result, oef a, oef b) {
  point_at(result, a, b);
  RUN(ADD, ANY);
}

static void subtract(oef result, oef a, oef b) {
  point_at(result, a, b);
  RUN(SUBTRACT, ANY);
}

INLINED void multiply_elements(oef_reduction by, oef result, oef a, oef b) {
  point_at(result, a + PRODUCT_X0, b + PRODUCT_Y0);
  RUN(MULTIPLY, by);
}

INLINED void constant_term(oef_reduction by, oef result, oef a, oef b) {
  point_at(result, a + PRODUCT_X0, b + PRODUCT_Y0);
  RUN(CONSTANT_TERM, by);
}

INLINED void multiply_each(oef_reduction by, oef result, oef a, oef b) {
  point_at(result, a, b);
  RUN(MULTIPLY_EACH, by);
}

INLINED void square(oef_reduction by, oef result, oef a) {
  point_at(result, a + SQUARE_X0, a + SQUARE_Y0);
  RUN(SQUARE, by);
}

INLINED void invert_subfield(oef_reduction by, oef result, oef a) {
  point_at(result, a, a);
  RUN(INVERT_SUBFIELD, by);
}

INLINED uint32_t reduce(oef_reduction by, uint64_t sum) {
  PUT(DSP_AL, (uint32_t)sum);
  PUT(DSP_AH, (uint32_t)sum >> 16);
  PUT(DSP_AG, sum >> 32);
  RUN(REDUCE, by);
  return (uint32_t)GET(U(DSP_AL));
}

static bool is_zero(oef a) {
  PUT(DSP_X0, a);
  RUN(TEST, ANY);
  return (GET(DSP_FLAGS) & DSP_FLAG_ZERO) != 0;
}

static void write_element(oef result, const uint16_t* coefficients) {
  point_at(result, result, result);
  for (int i = 0; i < OEF_DEGREE; i++) {
    PUT(DSP_X1_INC, coefficients[i]);
    PUT(DSP_Y1_INC, coefficients[i]);
  }
}

static void read_element(uint16_t* coefficients, oef a) {
  PUT(DSP_X0, a);
  for (int i = 0; i < OEF_DEGREE; i++) coefficients[i] = (uint16_t)GET(DSP_X0_INC);
}

#endif  // CRYPTO_OEF65371_UNIT_ROUTINES_H_
