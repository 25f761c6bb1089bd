// The one file compiled with -mpclmul, which no compiler uses unless it is asked to.
#include "models/crypto/math/barrett_kernel.hpp"

#ifdef __PCLMUL__
#include <wmmintrin.h>

#include <bit>

namespace tandem::math::barrett {
namespace {

struct Pclmul {
  static Word product(Word a, Word b) {
    return std::bit_cast<Word>(
        _mm_clmulepi64_si128(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b), 0));
  }
};

}  // namespace

BinaryField::Kernel pclmul_kernel(unsigned words, unsigned low_words) {
  return __builtin_cpu_supports("pclmul") ? kernel<Pclmul>(words, low_words) : nullptr;
}

}  // namespace tandem::math::barrett
#else
tandem::math::BinaryField::Kernel tandem::math::barrett::pclmul_kernel(unsigned /*words*/,
                                                                       unsigned /*low_words*/) {
  return nullptr;
}
#endif
