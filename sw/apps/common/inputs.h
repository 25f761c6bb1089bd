// Reads the inputs of the applications on binary curves. A bad one ends the run with a line that
// says what it must be, and exit code 1. Numbers are EC_BYTES big-endian bytes.
#ifndef APPS_COMMON_INPUTS_H_
#define APPS_COMMON_INPUTS_H_

#include "crypto/ec2m/curve.h"
#include "crypto/frugal.h"

#define NAME_BYTES 32

_Noreturn void fail(const char* line);
// Prints n after the rule.
_Noreturn void fail_on_scalar(const ec_curve* curve, const char* rule) FRUGAL;
_Noreturn void fail_on_refusal(void);

const ec_curve* load_curve(const char* name);
// A number too long for the curve's words becomes all ones, which is out of every range as well.
void load_number(const ec_curve* curve, uint32_t* number, const uint8_t* bytes);
// From 1 to n - 1, or else 0, for which it gives false.
bool load_k_if_given(const ec_curve* curve, uint32_t* scalar, const uint8_t* bytes) FRUGAL;

#endif  // APPS_COMMON_INPUTS_H_
