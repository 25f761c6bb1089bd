// The host stores each instruction to the unit's register, as any core can.
#define ISSUE(instruction) dsp_issue(DSP_BASE, instruction)
// NOLINTNEXTLINE(bugprone-macro-parentheses): i is declared here.
#define EACH(i, count) STRAIGHT for (int i = 0; (i) < (count); (i)++)
#define PUT(place, value) dsp_put(DSP_BASE, place, (int32_t)(value))
#define GET(place) dsp_get(DSP_BASE, place)
#define PREPARE(by)
#define RUN(sequence, by) emit(sequence, by)

#include "crypto/oef65371/unit_routines.h"

OEF_SPECIALIZE(oef_by_bus);
