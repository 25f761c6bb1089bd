// A little of all that symbols and debug information describe. It needs no library, and faults.
#include <stdint.h>

#ifdef __SDCC
#define FAR __xdata
#define KEPT
#else
#define FAR
#define KEPT __attribute__((noipa))
#endif

FAR uint8_t key[5];
static volatile uint16_t hidden;
FAR int16_t grid[2][2];
FAR struct {
  int16_t x;
} record;
const uint8_t* pointer;
FAR float real;
FAR enum { RED, GREEN } colour;
const uint16_t table[3] = {1, 2, 0x300};

KEPT uint8_t inner(const FAR uint8_t* bytes, uint8_t count) {
  while (count--) hidden += bytes[count];
  return (uint8_t)hidden;
}

KEPT int64_t widen(uint8_t value) { return value; }

KEPT float same(float value) { return value; }

int main(void) {
  inner(key, sizeof key);
  *(volatile FAR uint8_t*)-0x1800 = 1;
  return 0;
}

#ifdef __arm__
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker knows the entry by this name.
__attribute__((naked)) void _start(void) { __asm__("mov r0, #128\nmov sp, r0\nbl main"); }
#elif defined __riscv
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker knows the entry by this name.
__attribute__((naked)) void _start(void) { __asm__("li sp, 0x20001000\ncall main"); }
#endif
