// Keeps the DSP unit busy with a filter of 32 taps, in a ring of X memory.

#include "drivers/dsp.h"

#define TAPS 32
#define BLOCK 64
#define BLOCK_ADDRESS 8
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

enum { FROM_THE_HOST, EACH_SAMPLE, EACH_BLOCK };
volatile int way;
volatile uint32_t samples;
volatile int32_t checksum;

static const uint32_t filter[] = {DSP_LOAD(DSP_A, DSP_NUMBER(0)), DSP_LOOP(DSP_NUMBER(TAPS), 1),
                                  TAP, DSP_ROUND(DSP_A), DSP_RETURN()};

static const uint32_t block_filter[] = {DSP_LOOP(DSP_NUMBER(BLOCK), 6),
                                        DSP_MOVE(DSP_X0_INC, DSP_Y1_AT),
                                        DSP_LOAD(DSP_A, DSP_NUMBER(0)),
                                        DSP_LOOP(DSP_NUMBER(TAPS), 1),
                                        TAP,
                                        DSP_ROUND(DSP_A),
                                        DSP_MOVE(DSP_Y1_INC, DSP_A),
                                        DSP_RETURN()};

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

  dsp_load(DSP_BASE, BLOCK_ADDRESS, block_filter, sizeof block_filter / sizeof *block_filter);
  dsp_port_put(DSP_Y1, BLOCK);
  dsp_port_put(DSP_Y1_MODULO, BLOCK);

  const int chosen = way;
  uint32_t sum = 0;
  for (uint32_t left = samples; left != 0; left--) {
    if (chosen == EACH_BLOCK) {
      sum += (uint32_t)dsp_port_get(DSP_Y1_AT);
      dsp_port_put(DSP_Y1_INC, left * 2654435761U);
      if (left % BLOCK == 0) dsp_port_issue(DSP_CALL(DSP_NUMBER(BLOCK_ADDRESS)));
      continue;
    }
    dsp_port_put(DSP_X0_INC, left * 2654435761U);
    if (chosen == EACH_SAMPLE) {
      dsp_port_issue(DSP_CALL(DSP_NUMBER(0)));
    } else {
      issue_filter();
    }
    sum += (uint32_t)dsp_port_get(DSP_A);
  }
  checksum = (int32_t)sum;
  return dsp_failed(DSP_BASE);
}
