// Signs one message on a binary curve. It has only that operation of apps/ecdsa, since SDCC's
// temporaries for all of them would not fit internal RAM. See docs/larger-fields.md.
#include <stdlib.h>

#include "apps/common/signing.h"

int main(void) {
  choose_curve_and_hash();
  uint32_t key[EC_WORDS], nonce[EC_WORDS], e[EC_WORDS];
  load_private_key(key);
  nonce_source* next = draw_nonce;
  if (load_k_if_given(ec, nonce, k)) next = NULL;
  hash_message(e);
  prepare_split();
  sign_digest(key, nonce, e, next);
  store_signature();
  return EXIT_SUCCESS;
}
