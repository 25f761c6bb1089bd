// Fills the registers of `ecc`, gives it one command, and reads back its operands.
#include "drivers/cpu.h"
#include "drivers/ecc.h"
#include "drivers/intc.h"

enum { OPERANDS = 16, WORDS = 18, BITS = 32 * WORDS };

uint32_t degree, length, command, polls, bank, status;
uint32_t low_terms[WORDS], scalar[WORDS], operands[OPERANDS * WORDS];

int main(void) {
  ecc_set_field(ECC_BASE, degree, low_terms);
  ecc_set_scalar(ECC_BASE, scalar, length);
  if (bank != 0) *device_register(ECC_BASE, ECC_ORLANDO_PAAR_BANK) = bank;
  for (unsigned i = 0; i < OPERANDS; i++) ecc_write(ECC_BASE, i, &operands[i * WORDS], BITS);
  ecc_enable_interrupt(ECC_BASE);
  intc_enable(INTC_BASE, ECC_IRQ);
  *device_register(ECC_BASE, ECC_OKADA_COMMAND) = command;
  while (ecc_busy(ECC_BASE)) {
    if (!polls) cpu_sleep();
  }
  for (unsigned i = 0; i < OPERANDS; i++) ecc_read(ECC_BASE, i, &operands[i * WORDS], BITS);
  status = ecc_status(ECC_BASE);
  return 0;
}
