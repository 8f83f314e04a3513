/* SHA-512 (FIPS 180-4), with the same calls and contracts as sha256.h. */
#ifndef LS_HASH_SHA512_H
#define LS_HASH_SHA512_H

#include "../backend.h"

#define LS_SHA512_BYTES 64
#define LS_SHA512_BLOCK 128

typedef struct ls_sha512 {
  uint64_t state[8];
  uint64_t length; /* in bytes */
  uint8_t block[LS_SHA512_BLOCK];
} ls_sha512;

extern const LS_ROM uint64_t ls_sha512_initial[8];
extern const LS_ROM uint64_t ls_sha512_constants[80];

void ls_sha512_blocks(uint64_t state[8], const uint8_t *blocks, size_t count);
void ls_sha512_begin(ls_sha512 *hash);
void ls_sha512_update(ls_sha512 *hash, const uint8_t *data, size_t bytes);
void ls_sha512_finish(ls_sha512 *hash, uint8_t digest[LS_SHA512_BYTES]);

#endif
