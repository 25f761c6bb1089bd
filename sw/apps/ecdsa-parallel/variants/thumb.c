// In ARM code, the `if` around each swap of Algorithms 3.1 and 4.1 becomes conditional moves. Thumb
// has none, so here the same sources branch.
#pragma GCC target("thumb")

#include "apps/ecdsa-parallel/variants/variants.h"
#include "crypto/modn.h"

#define b163_ladder thumb_ladder
#define modn_invert thumb_invert

// NOLINTBEGIN(bugprone-suspicious-include)
#include "crypto/b163_ladder.c"
#include "crypto/modn_invert.c"
// NOLINTEND(bugprone-suspicious-include)
