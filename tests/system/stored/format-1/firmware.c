// tandem build chip.json firmware.c -o firmware.elf
#include "drivers/console.h"
#include "drivers/cpu.h"
#include "drivers/ecc.h"
#include "drivers/region.h"

enum { ADDER = 0x40030000, ADDER_DATA = 0, ADDER_SUM = 4 };
enum { EXIT, FAULT, HALT, LIMIT, RESTART };

volatile uint32_t ending, words[3], sum;
volatile int32_t count;
volatile float ratio;
volatile uint8_t key[2], exact[2], from_file[4], mixed;
volatile char name[8], letters[2];
uint32_t element, root, power;

__attribute__((noipa)) void mix(void) { mixed = key[0] ^ key[1]; }

static void command(unsigned number, uint32_t* result) {
  ecc_start(ECC_BASE, ECC_COMMAND(number), 1, 0, 0);
  while (ecc_busy(ECC_BASE)) continue;
  ecc_read(ECC_BASE, 1, result, 8);
}

int main(void) {
  const uint32_t low_terms = 0x1b, exponent = 5;
  mix();
  ecc_set_field(ECC_BASE, 8, &low_terms);
  ecc_write(ECC_BASE, 0, &element, 8);
  REGION_BEGIN(rooting);
  command(16, &root);
  REGION_END(rooting);
  ecc_set_scalar(ECC_BASE, &exponent, 3);
  command(17, &power);
  for (unsigned at = 0; at < 3; at++) *device_register(ADDER, ADDER_DATA) = words[at];
  sum = *device_register(ADDER, ADDER_SUM);
  console_print(CONSOLE_BASE, "stored\n");
  if (ending == FAULT) *device_register(0x70000000, 0) = 0;
  if (ending == HALT) cpu_sleep();
  if (ending == RESTART) __asm__ volatile("mov pc, #0");
  while (ending == LIMIT) count++;
  return ecc_failed(ECC_BASE);
}
