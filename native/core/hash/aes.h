/* What the AES-based schemes and their portable kernels share. */
#ifndef LS_HASH_AES_H
#define LS_HASH_AES_H

#include "../backend.h"

#define LS_AES_BLOCK 16

/* How many independent blocks the portable kernels gather for a call. */
#ifndef LS_AES_BATCH
#ifdef LS_SMALL
#define LS_AES_BATCH 1
#else
#define LS_AES_BATCH 4
#endif
#endif

/* The last byte of MJH's initial value keeps its three uses apart. */
enum { LS_MJH_MESSAGE = 0, LS_MJH_LEAF = 1, LS_MJH_PARENT = 2 };

#endif
