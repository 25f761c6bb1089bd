#pragma once

#include <bit>
#include <cstdint>

namespace tandem {

/// std::popcount for hot loops. The first x86-64s lack the instruction, so there the compiler
/// would call a library function, which makes tracing several times slower.
inline int count_ones(std::uint64_t bits) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  if (__builtin_cpu_supports("popcnt")) [[likely]] {
    // Volatile, or it could be moved ahead of the test.
    asm volatile("popcnt %0, %0" : "+r"(bits) : : "cc");
    return static_cast<int>(bits);
  }
  // Not a call either, for which every caller would have to save its registers.
  int ones = 0;
  for (; bits != 0; bits >>= 1) ones += static_cast<int>(bits & 1);
  return ones;
#else
  return std::popcount(bits);
#endif
}

}  // namespace tandem
