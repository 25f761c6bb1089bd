// Saves the 8051's internal RAM, where SDCC gives each function's temporaries a place for ever.
// Not for the library's users, since the pragmas hold to the end of the file.
#ifndef CRYPTO_FRUGAL_H_
#define CRYPTO_FRUGAL_H_

#ifdef __SDCC
#pragma nogcse
#pragma noinduction
#pragma noinvariant
// After a function's parameters: its temporaries go on the stack. Its arrays must be SCRATCH.
#define FRUGAL __reentrant
#define SCRATCH static
#else
#define FRUGAL
#define SCRATCH
#endif

#endif  // CRYPTO_FRUGAL_H_
