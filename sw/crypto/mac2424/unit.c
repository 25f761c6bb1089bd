#include "crypto/mac2424/unit.h"

#include <stdlib.h>

#include "crypto/mac2424/modn.h"
#include "drivers/cpu.h"
#include "drivers/intc.h"

void dsp_modn_init(void) {
  dsp_begin_load(DSP_BASE, 0);
  dsp_modn_store_multiply();
  dsp_modn_store_invert();
  dsp_port_put(DSP_MODE, DSP_MODE_NARROW);
  dsp_enable_interrupt(DSP_BASE);
  intc_enable(INTC_BASE, DSP_IRQ);
}

void dsp_modn_run(uint32_t address) {
  dsp_port_issue(DSP_CALL(DSP_NUMBER(address)));
  while (dsp_busy(DSP_BASE)) cpu_sleep();
  if (dsp_failed(DSP_BASE)) abort();
  dsp_acknowledge(DSP_BASE);
}
