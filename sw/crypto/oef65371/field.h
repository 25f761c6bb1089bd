// GF(p^10) = GF(p)[x]/(x^10 - 2), for p = 65371 = 2^16 - 165.
#ifndef CRYPTO_OEF65371_FIELD_H_
#define CRYPTO_OEF65371_FIELD_H_

#include <stdbool.h>
#include <stdint.h>

#define OEF_P 65371u
#define OEF_C 165u
#define OEF_DEGREE 10

// Elements stay where the routines keep them, which may be in the unit, and go by their address.
// The unit's rings of ten words start at multiples of 16. Coefficients are always below p.
typedef unsigned oef;
#define OEF_SLOT(index) (16 * (index))
#define OEF_SLOTS 64

enum {
  OEF_ZERO = OEF_SLOT(0),
  OEF_ONE = OEF_SLOT(1),
  OEF_INVERSION_SLOTS = 2,  // Those from here on belong to oef_invert.
  OEF_FREE_SLOTS = 9,       // And those from here on to the caller.
};

typedef enum { OEF_DIVISION, OEF_SHIFTS, OEF_MULTIPLICATION, OEF_REDUCTIONS } oef_reduction;

typedef void oef_unary(oef result, oef a);
typedef void oef_binary(oef result, oef a, oef b);

// One implementation of the functions below that have the same names.
typedef struct {
  void (*start)(void);
  oef_binary *add, *subtract, *multiply, *multiply_each, *constant_term;
  oef_unary *square, *invert_subfield;
  uint32_t (*reduce)(uint64_t sum);
  bool (*is_zero)(oef a);
  void (*write)(oef result, const uint16_t* coefficients);
  void (*read)(uint16_t* coefficients, oef a);
} oef_routines;

// All but the first need a dsp.mac2424 named "dsp". A stored routine returns while the unit still
// runs it, and the next routine waits.
extern const oef_routines oef_on_host[OEF_REDUCTIONS];
extern const oef_routines oef_by_port[OEF_REDUCTIONS];
extern const oef_routines oef_by_bus[OEF_REDUCTIONS];
extern const oef_routines oef_stored[OEF_REDUCTIONS];

// Comes before all else.
void oef_start(const oef_routines* routines);

// Ten coefficients, from degree 0 up.
void oef_write(oef result, const uint16_t* coefficients);
void oef_read(uint16_t* coefficients, oef a);
bool oef_is_zero(oef a);

// sum mod p, for a sum of at most 19 (p - 1)^2, which is the most that a column can have.
uint32_t oef_reduce(uint64_t sum);

// In these, the result may be an operand.
void oef_add(oef result, oef a, oef b);
void oef_subtract(oef result, oef a, oef b);
void oef_multiply_each(oef result, oef a, oef b);  // Coefficient by coefficient.
void oef_constant_term(oef result, oef a, oef b);  // Of a * b. The result's others stay.
void oef_invert_subfield(oef result, oef a);       // 1 / a's constant term, in every coefficient.
void oef_invert(oef result, oef a);                // 0 gives 0.

// In these, it may not.
void oef_multiply(oef result, oef a, oef b);
void oef_square(oef result, oef a);

static inline void oef_copy(oef result, oef a) { oef_add(result, a, OEF_ZERO); }
static inline void oef_negate(oef result, oef a) { oef_subtract(result, OEF_ZERO, a); }

#endif  // CRYPTO_OEF65371_FIELD_H_
