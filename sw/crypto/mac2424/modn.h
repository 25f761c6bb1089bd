// The costly half of crypto/modn.h as stored programs of the dsp.mac2424 named `dsp`, which the
// core must own. The contracts are those of modn_multiply and modn_invert.
//
// The core sleeps while a program runs, so it must keep interrupts disabled. An addition is quicker
// on the core than its operands' way to the unit, and so has no program.
#ifndef CRYPTO_MAC2424_MODN_H_
#define CRYPTO_MAC2424_MODN_H_

#include "crypto/u192.h"

// Sets the unit's mode and loads the programs. Call it once, before anything else here.
void dsp_modn_init(void);

void dsp_modn_multiply(u192 result, const u192 a, const u192 b);
void dsp_modn_invert(u192 result, const u192 a);

#endif  // CRYPTO_MAC2424_MODN_H_
