#include "crypto/frugal.h"
#include "crypto/modular/natural.h"

uint32_t natural_add(uint32_t* to, const uint32_t* a, const uint32_t* b, unsigned words) {
  bool carry = false;
  while (words-- > 0) {
    const uint32_t first = *a++, sum = first + *b++ + carry;
    carry = carry ? sum <= first : sum < first;
    *to++ = sum;
  }
  return carry;
}

uint32_t natural_subtract(uint32_t* to, const uint32_t* a, const uint32_t* b, unsigned words) {
  bool borrow = false;
  while (words-- > 0) {
    const uint32_t first = *a++, difference = first - *b++ - borrow;
    borrow = borrow ? difference >= first : difference > first;
    *to++ = difference;
  }
  return borrow;
}
