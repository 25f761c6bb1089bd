// Passes each call to the chosen routines, so that a region has the same name for all of them.
#include "crypto/oef65371/field.h"

#include "crypto/oef65371/invert.h"

static oef_routines chosen;

void oef_start(const oef_routines* routines) {
  static const uint16_t zero[OEF_DEGREE] = {0}, one[OEF_DEGREE] = {1};
  chosen = *routines;
  chosen.start();
  oef_write(OEF_ZERO, zero);
  oef_write(OEF_ONE, one);
  oef_prepare_inversion();
}

void oef_write(oef result, const uint16_t* coefficients) { chosen.write(result, coefficients); }
void oef_read(uint16_t* coefficients, oef a) { chosen.read(coefficients, a); }
bool oef_is_zero(oef a) { return chosen.is_zero(a); }
uint32_t oef_reduce(uint64_t sum) { return chosen.reduce(sum); }
void oef_add(oef result, oef a, oef b) { chosen.add(result, a, b); }
void oef_subtract(oef result, oef a, oef b) { chosen.subtract(result, a, b); }
void oef_multiply_each(oef result, oef a, oef b) { chosen.multiply_each(result, a, b); }
void oef_constant_term(oef result, oef a, oef b) { chosen.constant_term(result, a, b); }
void oef_invert_subfield(oef result, oef a) { chosen.invert_subfield(result, a); }
void oef_multiply(oef result, oef a, oef b) { chosen.multiply(result, a, b); }
void oef_square(oef result, oef a) { chosen.square(result, a); }
