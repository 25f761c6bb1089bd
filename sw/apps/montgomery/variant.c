#include "apps/montgomery/variant.h"

#include <string.h>

#include "apps/common/modular.h"

word_serial_variant load_variant(const char* name) {
  static const char* const names[WORD_SERIAL_VARIANTS] = {[WORD_SERIAL_BRANCH] = "branch",
                                                          [WORD_SERIAL_PADDED] = "padded",
                                                          [WORD_SERIAL_ONE_WORD] = "one-word",
                                                          [WORD_SERIAL_TWO_WORDS] = "two-words"};
  for (word_serial_variant each = 0; each < WORD_SERIAL_VARIANTS; each++) {
    if (strcmp(name, names[each]) == 0) return each;
  }
  fail("variant must be branch, padded, one-word or two-words");
}
