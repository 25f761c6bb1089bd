// Keeps the DSP unit busy with a filter of 32 taps, in a ring of X memory.
#include <stdbool.h>

#include "drivers/dsp.h"

#define TAPS 32
#define TAP DSP_MAC(DSP_A, DSP_X0_INC, DSP_Y0_INC)
#define EIGHT_TIMES(statement) \
  statement;                   \
  statement;                   \
  statement;                   \
  statement;                   \
  statement;                   \
  statement;                   \
  statement;                   \
  statement

volatile bool stored;
volatile uint32_t samples;
volatile int32_t checksum;

static const uint32_t filter[] = {DSP_LOAD(DSP_A, DSP_NUMBER(0)), DSP_LOOP(DSP_NUMBER(TAPS), 1),
                                  TAP, DSP_ROUND(DSP_A), DSP_RETURN()};

static void issue_filter(void) {
  dsp_port_issue(DSP_SUB(DSP_A, DSP_A));
  for (int tap = 0; tap < TAPS; tap += 8) {
    EIGHT_TIMES(dsp_port_issue(TAP));
  }
  dsp_port_issue(DSP_ROUND(DSP_A));
}

int main(void) {
  dsp_load(DSP_BASE, 0, filter, sizeof filter / sizeof *filter);
  dsp_port_put(DSP_MODE, DSP_MODE_FRACTIONAL | DSP_MODE_SATURATE);
  dsp_port_put(DSP_X0_MODULO, TAPS);
  dsp_port_put(DSP_Y0_MODULO, TAPS);
  for (int tap = 0; tap < TAPS; tap++) dsp_port_put(DSP_Y0_INC, 7919 * tap);

  const bool calls = stored;
  uint32_t sum = 0;
  for (uint32_t left = samples; left != 0; left--) {
    dsp_port_put(DSP_X0_INC, left * 2654435761U);
    if (calls) {
      dsp_port_issue(DSP_CALL(DSP_NUMBER(0)));
    } else {
      issue_filter();
    }
    sum += (uint32_t)dsp_port_get(DSP_A);
  }
  checksum = (int32_t)sum;
  return dsp_failed(DSP_BASE);
}
