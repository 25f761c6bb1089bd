// Computes k * G over GF(65371^10), with the DSP unit if the chip has one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypto/oef65371/curve.h"
#include "drivers/dsp.h"
#include "drivers/region.h"

#define NAME_BYTES 32
#define COUNT(array) (sizeof(array) / sizeof *(array))

// Inputs, which the simulator writes by name when execution reaches main. Bytes are big-endian.
uint8_t k[sizeof(u192)];
char coordinates[NAME_BYTES];
char reduction[NAME_BYTES];
char issue[NAME_BYTES];

// Outputs, which it reads at the end: coefficient i is at bit 16i.
uint8_t x[2 * OEF_DEGREE];
uint8_t y[2 * OEF_DEGREE];

static const char* const coordinate_names[] = {
    [OEF_MIXED] = "mixed",
    [OEF_MODIFIED_JACOBIAN] = "modified-jacobian",
    [OEF_AFFINE] = "affine",
};
static const char* const reduction_names[] = {
    [OEF_DIVISION] = "division",
    [OEF_SHIFTS] = "shifts",
    [OEF_MULTIPLICATION] = "multiplication",
};
#ifdef DSP_BASE
static const char* const way_names[] = {"stored", "port", "bus", "none"};
static const oef_routines* const ways[] = {oef_stored, oef_by_port, oef_by_bus, oef_on_host};
#else
static const char* const way_names[] = {"none"};
static const oef_routines* const ways[] = {oef_on_host};
#endif

static int fail(const char* line) {
  fputs(line, stderr);
  return EXIT_FAILURE;
}

// The index of the name that an input holds. Any other text ends the run.
static unsigned choose(const char* input, const char* text, const char* const* names,
                       unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (strncmp(text, names[i], NAME_BYTES) == 0) return i;
  fprintf(stderr, "%s must be %s", input, names[0]);
  for (unsigned i = 1; i < count; i++)
    fprintf(stderr, "%s%s", i + 1 < count ? ", " : " or ", names[i]);
  exit(fail("\n"));
}

static void pack(uint8_t* bytes, const uint16_t* coefficients) {
  for (unsigned i = OEF_DEGREE; i-- > 0;) {
    *bytes++ = (uint8_t)(coefficients[i] >> 8);
    *bytes++ = (uint8_t)coefficients[i];
  }
}

static bool unit_failed(void) {
#ifdef DSP_BASE
  return dsp_failed(DSP_BASE);
#else
  return false;
#endif
}

#define UNIT_FAILED "the unit refused an instruction, so there is no result\n"

int main(void) {
  u192 scalar;
  u192_from_bytes(scalar, k, sizeof k);
  if (u192_is_zero(scalar) || !u192_is_less(scalar, oef_order)) {
    return fail(
        "k must be from 1 to n - 1, where n = 0xf9a091a7ce066f70500dafae15722954ed6294a3\n");
  }
  const unsigned system =
      choose("coordinates", coordinates, coordinate_names, COUNT(coordinate_names));
  const unsigned by = choose("reduction", reduction, reduction_names, COUNT(reduction_names));
  const unsigned way = choose("issue", issue, way_names, COUNT(way_names));

  oef_start(&ways[way][by]);
  if (unit_failed()) return fail(UNIT_FAILED);

  // Reading the product from the unit waits for its last program.
  oef_point product;
  REGION_BEGIN(multiply);
  const bool finite = oef_curve_multiply(&product, scalar, &oef_generator, (oef_coordinates)system);
  REGION_END(multiply);
  if (unit_failed()) return fail(UNIT_FAILED);
  if (!finite) return fail("k * G came out as the point at infinity, which is wrong\n");

  pack(x, product.x);
  pack(y, product.y);
  return EXIT_SUCCESS;
}
