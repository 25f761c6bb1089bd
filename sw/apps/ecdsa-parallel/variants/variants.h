// Other ways to do the core's part of the signature, which differ in what they give away.
#ifndef APPS_ECDSA_PARALLEL_VARIANTS_VARIANTS_H_
#define APPS_ECDSA_PARALLEL_VARIANTS_VARIANTS_H_

#include <stddef.h>

#include "apps/ecdsa-parallel/sign.h"

// An input, like those of main.c: the variant's name. Empty means "paper".
extern char variant[12];

// NULL for "paper", which is sign's own code.
extern const struct routines* chosen_variant;

// Sets chosen_variant from the input. Returns false for an unknown name.
bool choose_variant(void);

// Before each call of sign, and after the nonce is drawn, so that all variants draw the same.
#define PREPARE_VARIANT() (chosen_variant != NULL ? offer_random_coordinates() : (void)0)
void offer_random_coordinates(void);

// The rest of sign, once the coprocessor has its share.
bool finish_as_variant(ecdsa_signature* signature, const u192 d, const u192 k, const u192 e);

// Algorithms 3 and 4, with the contracts of b163_ladder and modn_invert.
void textbook_ladder(b163_point* result, const b163_point* base, const u192 scalar, unsigned steps);
void textbook_invert(u192 result, const u192 a);

// Algorithms 3.1 and 4.1: b163_ladder and modn_invert in Thumb code.
void thumb_ladder(b163_point* result, const b163_point* base, const u192 scalar, unsigned steps);
void thumb_invert(u192 result, const u192 a);

#endif  // APPS_ECDSA_PARALLEL_VARIANTS_VARIANTS_H_
