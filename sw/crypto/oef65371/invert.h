#ifndef CRYPTO_OEF65371_INVERT_H_
#define CRYPTO_OEF65371_INVERT_H_

// Computes the constants of the Frobenius maps. oef_start calls it.
void oef_prepare_inversion(void);

#endif  // CRYPTO_OEF65371_INVERT_H_
