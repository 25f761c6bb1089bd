// The one file compiled with -mpclmul, which no compiler uses unless it is asked to.
#include "models/crypto/math/barrett_kernel.hpp"

#ifdef __PCLMUL__
#include <wmmintrin.h>

#include <bit>

namespace tandem::math::barrett {
namespace {

struct Pclmul {
  static TwoWords product(Word a, Word b) {
    const __m128i both = _mm_clmulepi64_si128(_mm_cvtsi64_si128(static_cast<std::int64_t>(a)),
                                              _mm_cvtsi64_si128(static_cast<std::int64_t>(b)), 0);
    return std::bit_cast<TwoWords>(both);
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
