// Makes a table of routines for each reduction, from inline functions that take it as `by`. So no
// routine spends a cycle on the choice.
#ifndef CRYPTO_OEF65371_SPECIALIZE_H_
#define CRYPTO_OEF65371_SPECIALIZE_H_

#include "crypto/oef65371/field.h"

#define INLINED static inline __attribute__((always_inline))

// Unlike UNROLLED, it covers the 21 steps of a division.
#define STRAIGHT _Pragma("GCC unroll 32")

#define OEF_FUNCTIONS(name, by)                                                         \
  static void name##_start(void) { start(by); }                                         \
  static void name##_multiply(oef r, oef a, oef b) { multiply_elements(by, r, a, b); }  \
  static void name##_multiply_each(oef r, oef a, oef b) { multiply_each(by, r, a, b); } \
  static void name##_constant_term(oef r, oef a, oef b) { constant_term(by, r, a, b); } \
  static void name##_square(oef r, oef a) { square(by, r, a); }                         \
  static void name##_invert_subfield(oef r, oef a) { invert_subfield(by, r, a); }       \
  static uint32_t name##_reduce(uint64_t sum) { return reduce(by, sum); }

#define OEF_TABLE(name)                       \
  {.start = name##_start,                     \
   .add = add,                                \
   .subtract = subtract,                      \
   .multiply = name##_multiply,               \
   .multiply_each = name##_multiply_each,     \
   .constant_term = name##_constant_term,     \
   .square = name##_square,                   \
   .invert_subfield = name##_invert_subfield, \
   .reduce = name##_reduce,                   \
   .is_zero = is_zero,                        \
   .write = write_element,                    \
   .read = read_element}

#define OEF_SPECIALIZE(name)                               \
  OEF_FUNCTIONS(name##_division, OEF_DIVISION)             \
  OEF_FUNCTIONS(name##_shifts, OEF_SHIFTS)                 \
  OEF_FUNCTIONS(name##_multiplication, OEF_MULTIPLICATION) \
  const oef_routines name[OEF_REDUCTIONS] = {              \
      [OEF_DIVISION] = OEF_TABLE(name##_division),         \
      [OEF_SHIFTS] = OEF_TABLE(name##_shifts),             \
      [OEF_MULTIPLICATION] = OEF_TABLE(name##_multiplication)}

#endif  // CRYPTO_OEF65371_SPECIALIZE_H_
