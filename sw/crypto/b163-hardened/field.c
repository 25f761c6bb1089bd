// The portable squaring and inversion, which have no tables, under the names of field.h.
#include "crypto/b163-hardened/field.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "crypto/gf163_invert.c"
#include "crypto/gf163_square.c"
// NOLINTEND(bugprone-suspicious-include)
