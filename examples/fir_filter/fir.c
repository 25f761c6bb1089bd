// A FIR filter on the DSP unit, in 24-bit fractions: 0x400000 is one half.
#include "drivers/dsp.h"
#include "drivers/region.h"

enum { MOST_TAPS = 256, MOST_SAMPLES = 4096 };

int32_t taps[MOST_TAPS], samples[MOST_SAMPLES], filtered[MOST_SAMPLES];
unsigned tap_count, sample_count;

// X0 runs round the latest samples from the oldest, and Y0 round the taps from the last. Both end
// where they began. The guard bits hold a sum that passes 1 on its way.
static const uint32_t program[] = {
    DSP_LOAD(DSP_A, DSP_NUMBER(0)),
    DSP_LOOP(DSP_X0_MODULO, 1),
    DSP_MAC(DSP_A, DSP_X0_INC, DSP_Y0_INC),
    DSP_ROUND(DSP_A),
    DSP_RETURN(),
};

static void set_up(void) {
  dsp_load(DSP_BASE, 0, program, sizeof program / sizeof *program);
  dsp_port_put(DSP_MODE, DSP_MODE_FRACTIONAL | DSP_MODE_SATURATE | DSP_MODE_CONVERGENT);
  dsp_port_put(DSP_X0_MODULO, tap_count);
  dsp_port_put(DSP_Y0_MODULO, tap_count);
  for (unsigned tap = tap_count; tap > 0; tap--) dsp_port_put(DSP_Y0_INC, taps[tap - 1]);
}

static int32_t filter(int32_t sample) {
  dsp_port_put(DSP_X0_INC, sample);  // It replaces the oldest.
  dsp_port_issue(DSP_CALL(DSP_NUMBER(0)));
  return dsp_port_get(DSP_A);  // This waits for the program, and saturates.
}

int main(void) {
  if (tap_count == 0 || tap_count > MOST_TAPS || sample_count > MOST_SAMPLES) return 1;
  set_up();
  REGION_BEGIN(filtering);
  for (unsigned at = 0; at < sample_count; at++) filtered[at] = filter(samples[at]);
  REGION_END(filtering);
  return dsp_failed(DSP_BASE);
}
