// A load whose data, and whose mix of arithmetic and stores, the inputs choose.
unsigned rounds = 100, stores = 50, key = 0x1234567, digest;
volatile unsigned sink;

__attribute__((noipa)) unsigned mix(unsigned state) {
  for (unsigned round = 0; round < rounds; ++round) state = (state ^ state >> 7) * key + round;
  return state;
}

__attribute__((noipa)) void store(unsigned value) {
  for (unsigned count = 0; count < stores; ++count) sink = value = ~value;
}

__attribute__((noipa)) void never(void) { sink = 0; }

int main(void) {
  for (int call = 0; call < 3; ++call) store(digest = mix(digest + key));
  if (key == 1) never();
  return 0;
}
