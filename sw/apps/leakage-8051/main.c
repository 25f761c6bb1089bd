// Runs one short routine on a byte, for the study of what it leaks.
#include <stdio.h>
#include <string.h>

#include "apps/leakage-8051/routines.h"
#include "drivers/random.h"

typedef void (*routine_code)(void);

// Inputs, which the simulator writes by name when execution reaches main.
__xdata char routine[16];
__data uint8_t value, key, previous;

// Outputs, which it reads at the end.
__data uint8_t result, mask;

__data uint8_t masked, blind;
static __data routine_code chosen;

static routine_code routine_named(const char* name) {
  if (strcmp(name, "move") == 0) return move;
  if (strcmp(name, "whiten") == 0) return whiten;
  if (strcmp(name, "whiten-masked") == 0) return whiten_masked;
  if (strcmp(name, "convert") == 0) return convert;
  if (strcmp(name, "convert-blinded") == 0) return convert_blinded;
  return NULL;
}

static int fail(const char* line) {
  while (*line != '\0') putchar(*line++);
  return 1;
}

void compute(void) { chosen(); }

// A capture that starts here does not pay for reading the name in each trace.
void mask_and_compute(void) {
  const uint32_t drawn = random_word(RANDOM_BASE);
  mask = (uint8_t)drawn;
  blind = (uint8_t)(drawn >> 8);
  masked = value ^ mask;
  clear_datapath();
  compute();
}

int main(void) {
  chosen = routine_named(routine);
  if (chosen == NULL) {
    return fail("routine must be move, whiten, whiten-masked, convert or convert-blinded\n");
  }
  mask_and_compute();
  return 0;
}
