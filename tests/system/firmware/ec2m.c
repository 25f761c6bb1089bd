// What tests need to call the functions of sw/crypto/ec2m.
#include "crypto/ec2m/curve.h"

const gf2m_field* field_of(const ec_curve* curve) { return curve->field; }

int main(void) { return 0; }
