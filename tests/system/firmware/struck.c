// For faults, on any core. It works on single bytes, so that no fault can misalign an access.
#include <stdint.h>

#ifdef __SDCC
#define FAR __xdata
#define KEPT
#else
#define FAR
#define KEPT __attribute__((noipa))
#endif

FAR uint8_t key[8];
FAR uint8_t mixed[8];
volatile uint8_t rounds;
volatile uint16_t total;

KEPT void mix(void) {
  uint8_t sum = 0x5a;
  for (uint8_t turn = 0; turn < rounds; turn++) {
    for (uint8_t at = 0; at < 8; at++) {
      sum = (uint8_t)(sum * 5 + key[at]) ^ (sum >> 3);
      mixed[at] += sum;
    }
  }
}

int main(void) {
  mix();
  for (uint8_t at = 0; at < 8; at++) total += mixed[at];
  return 0;
}
