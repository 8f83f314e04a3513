/* The sizes of SPHINCS-256's ChaCha12 functions. */
#ifndef LS_HASH_CHACHA_H
#define LS_HASH_CHACHA_H

#include "../backend.h"

#define LS_CHACHA_BYTES 32
#define LS_CHACHA_CHAINS 67
#define LS_CHACHA_STEPS 15

#endif
