// One routine for all fields, which GCC compiles anew for each, so that its loops unroll and its
// shifts are constant. Other compilers, which serve small memories, keep one copy.
#ifndef CRYPTO_EC2M_SPECIALIZE_H_
#define CRYPTO_EC2M_SPECIALIZE_H_

#ifdef __GNUC__
#define SPECIALIZED static inline __attribute__((always_inline))
#define EVERY_WORD _Pragma("GCC unroll 36")
#else
#define SPECIALIZED static
#define EVERY_WORD
#endif

// Calls routine(words, ...) with the field's number of words as a constant.
#define WITH_CONSTANT_WORDS(field, routine, ...) \
  switch ((field)->words) {                      \
    case 6: routine(6, __VA_ARGS__); break;      \
    case 8: routine(8, __VA_ARGS__); break;      \
    case 9: routine(9, __VA_ARGS__); break;      \
    case 13: routine(13, __VA_ARGS__); break;    \
    default: routine(EC_WORDS, __VA_ARGS__);     \
  }

#endif  // CRYPTO_EC2M_SPECIALIZE_H_
