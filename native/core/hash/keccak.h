/* The Keccak sponge (FIPS 202): SHAKE and SHA-3, as a stream. */
#ifndef LS_HASH_KECCAK_H
#define LS_HASH_KECCAK_H

#include "../backend.h"

/* Rates in bytes. SHA-3's is 200 less twice the digest. */
#define LS_SHAKE128_RATE 168
#define LS_SHAKE256_RATE 136

/* The domain bits, with the first bit of the padding. */
#define LS_SHAKE_SUFFIX 0x1f
#define LS_SHA3_SUFFIX 0x06

typedef struct {
  uint64_t state[25];
  uint8_t rate, held;
} ls_keccak;

extern const LS_ROM uint64_t ls_keccak_constants[24];

void ls_keccak_permute(uint64_t state[25]);

void ls_keccak_begin(ls_keccak *hash, uint8_t rate);
void ls_keccak_update(ls_keccak *hash, const uint8_t *data, size_t bytes);

/* Gives at most one rate of output. Also wipes the hash, whose input may have been secret. */
void ls_keccak_finish(ls_keccak *hash, uint8_t suffix, uint8_t *digest, size_t bytes);

#endif
