#pragma once

/// Before a function with a loop over samples: it is compiled for wider vectors too, and the host
/// chooses as it loads. Neither variant fuses multiplications, so both give the same bits.
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
