// The sequences go to the unit's program memory once. The host starts one over the port and goes
// on, until its next use of the port makes it wait.
#include "drivers/dsp.h"

static uint32_t next_address;

static __attribute__((noinline)) void append(uint32_t instruction) {
  dsp_load_next(DSP_BASE, instruction);
  next_address++;
}

#define ISSUE(instruction) append(instruction)
// NOLINTNEXTLINE(bugprone-macro-parentheses): i is declared here.
#define EACH(i, count) for (int i = 0; (i) < (count); (i)++)

#include "crypto/oef65371/unit_sequences.h"

static uint32_t calls[SEQUENCES];

static void store_programs(oef_reduction by) {
  while (dsp_busy(DSP_BASE)) continue;
  next_address = 0;
  dsp_begin_load(DSP_BASE, next_address);
  for (sequence which = START; which < SEQUENCES; which++) {
    calls[which] = DSP_CALL(DSP_NUMBER(next_address));
    emit(which, by);
    append(DSP_RETURN());
  }
}

#define PUT(place, value) dsp_port_put(place, value)
#define GET(place) dsp_port_get(place)
#define PREPARE(by) store_programs(by)
#define RUN(sequence, by)            \
  do {                               \
    (void)(by);                      \
    dsp_port_issue(calls[sequence]); \
  } while (0)

#include "crypto/oef65371/unit_routines.h"

OEF_SPECIALIZE(oef_stored);
