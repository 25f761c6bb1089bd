// Moves its inputs through registers, the multiplier and memory, in a time that depends on neither.
#include <stdint.h>

#ifdef __SDCC
typedef uint8_t word;
#else
typedef uint32_t word;
#endif

volatile word first;
volatile word second;
volatile word cell;

void store_both(void) {
  cell = first;
  cell = second;
}

int main(void) {
  void (*volatile never_inlined)(void) = store_both;
  never_inlined();
  return 0;
}
