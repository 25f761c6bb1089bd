// Does what `script` says, which dsp_script.py writes. A step's answer replaces its value.
#include "drivers/cpu.h"
#include "drivers/dma.h"
#include "drivers/dsp.h"
#include "drivers/intc.h"
#include "drivers/timer.h"

enum {
  END,
  ISSUE,
  PUT,
  GET,
  LOAD,
  READ,
  WRITE,
  WAIT,
  ACKNOWLEDGE,
  ABORT,
  DELAY,
  SLEEP,
  DMA_PUT,
  DMA_GET,
  PORT_ISSUE,
  PORT_PUT,
  PORT_GET,
};

struct step {
  uint16_t action;
  uint16_t where;
  uint32_t value;
};

// The address of the steps. They are no variable, which the start-up code would take long to clear.
#ifdef __SDCC_mcs51
volatile uint16_t script = 0x400;
typedef __xdata struct step step;
#else
volatile uint32_t script = RAM_BASE + RAM_SIZE / 2;
typedef struct step step;
#endif

volatile uint32_t interrupts, interrupt_status;

void irq_handler(void) {
  interrupt_status = dsp_status(DSP_BASE);
  dsp_acknowledge(DSP_BASE);
  interrupts++;
}

#ifdef dsp_port_get
// A place is part of the host's instruction, so each has its own case.
#define FOUR(each, n) each(n) each((n) + 1) each((n) + 2) each((n) + 3)
#define SIXTEEN(each, n) FOUR(each, n) FOUR(each, (n) + 4) FOUR(each, (n) + 8) FOUR(each, (n) + 12)
#define HALF(each, n) \
  SIXTEEN(each, n) SIXTEEN(each, (n) + 16) SIXTEEN(each, (n) + 32) SIXTEEN(each, (n) + 48)
#define PUT_CASE(place) \
  case place: dsp_port_put(place, value); break;
#define GET_CASE(place) \
  case place: return dsp_port_get(place);

// NOLINTBEGIN(readability-function-*)
static void port_put(unsigned place, uint32_t value) {
  switch (place) {
    HALF(PUT_CASE, 0)
    HALF(PUT_CASE, 64)
    default: break;
  }
}

static int32_t port_get(unsigned place) {
  switch (place) {
    HALF(GET_CASE, 0)
    HALF(GET_CASE, 64)
    default: return 0;
  }
}
// NOLINTEND(readability-function-*)
#endif

#ifdef DMA_BASE
static void stream(uintptr_t to, uintptr_t from, uint32_t words, uint32_t fixed) {
  dma_start(DMA_BASE, to, from, 4 * words, DMA_WORDS | fixed);
  while (dma_busy(DMA_BASE)) continue;
}
#endif

static uint32_t perform(uint16_t action, uint16_t where, uint32_t value) {
  switch (action) {
    case ISSUE: dsp_issue(DSP_BASE, value); break;
    case PUT: dsp_put(DSP_BASE, where, (int32_t)value); break;
    case GET: return dsp_get(DSP_BASE, where);
    case LOAD: {
      const uint32_t word = value;
      dsp_load(DSP_BASE, where, &word, 1);
      break;
    }
    case READ: return *device_register(DSP_BASE, where);
    case WRITE: *device_register(DSP_BASE, where) = value; break;
    case WAIT:
      while (dsp_busy(DSP_BASE)) continue;
      break;
    case ACKNOWLEDGE: dsp_acknowledge(DSP_BASE); break;
    case ABORT: dsp_abort(DSP_BASE); break;
    case DELAY:
      for (volatile uint32_t turn = 0; turn < value; turn++) continue;
      break;
    case SLEEP:
      intc_enable(INTC_BASE, DSP_IRQ);
      dsp_enable_interrupt(DSP_BASE);
      cpu_sleep();
      cpu_enable_interrupts();
      cpu_disable_interrupts();
      return interrupt_status;
#ifdef DMA_BASE
    case DMA_PUT:
      stream((uintptr_t)dsp_place(DSP_BASE, where), SHARED_BASE, value, DMA_FIXED_DESTINATION);
      break;
    case DMA_GET:
      stream(SHARED_BASE, (uintptr_t)dsp_place(DSP_BASE, where), value, DMA_FIXED_SOURCE);
      break;
#endif
#ifdef dsp_port_get
    case PORT_ISSUE: dsp_port_issue(value); break;
    case PORT_PUT: port_put(where, value); break;
    case PORT_GET: return port_get(where);
#endif
    default: break;
  }
  return 0;
}

int main(void) {
  for (step* next = (step*)script; next->action != END; next++)
    next->value = perform(next->action, next->where, next->value);
  return 0;
}
