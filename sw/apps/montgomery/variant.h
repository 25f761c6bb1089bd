#ifndef APPS_MONTGOMERY_VARIANT_H_
#define APPS_MONTGOMERY_VARIANT_H_

#include "crypto/word-serial/word_serial.h"

// An unknown name ends the run.
word_serial_variant load_variant(const char* name);

#endif  // APPS_MONTGOMERY_VARIANT_H_
