// Gives the arithmetic mod n to the core or to the DSP unit, and touches no unit that has no work,
// so that the same image runs on a chip without it.
//
// The linker's --wrap sends the signature's calls here. So its sources are those of parallel-ecdsa.
#include <stdbool.h>

#include "crypto/mac2424/modn.h"
#include "crypto/modn.h"

bool dsp_modn;  // An input, like those of main.c.
extern uint32_t m1;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
void __real_chip_init(void);
void __real_modn_multiply(u192 result, const u192 a, const u192 b);
void __real_modn_invert(u192 result, const u192 a);

void __wrap_chip_init(void) {
  if (m1 < MODN_BITS) __real_chip_init();
  if (dsp_modn) dsp_modn_init();
}

void __wrap_modn_multiply(u192 result, const u192 a, const u192 b) {
  (dsp_modn ? dsp_modn_multiply : __real_modn_multiply)(result, a, b);
}

void __wrap_modn_invert(u192 result, const u192 a) {
  (dsp_modn ? dsp_modn_invert : __real_modn_invert)(result, a);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
