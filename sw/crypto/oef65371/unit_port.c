// The host issues each instruction over its coprocessor port, as CalmRISC does.
#define ISSUE(instruction) dsp_port_issue(instruction)
// NOLINTNEXTLINE(bugprone-macro-parentheses): i is declared here.
#define EACH(i, count) STRAIGHT for (int i = 0; (i) < (count); (i)++)
#define PUT(place, value) dsp_port_put(place, value)
#define GET(place) dsp_port_get(place)
#define PREPARE(by)
#define RUN(sequence, by) emit(sequence, by)

#include "crypto/oef65371/unit_routines.h"

OEF_SPECIALIZE(oef_by_port);
