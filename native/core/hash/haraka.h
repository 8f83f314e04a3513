/* Haraka v2 (Kölbl, Lauridsen, Mendel and Rechberger) with the six rounds that PRUNE-HORST asks
 * for, and the AES-256 counter stream that goes with it. Counts are public; all else may be secret.
 */
#ifndef LS_HASH_HARAKA_H
#define LS_HASH_HARAKA_H

#include "../support/bytes.h"

#define LS_HARAKA_ROUNDS 6
#define LS_HARAKA_BYTES 32

/* Little-endian words. Each round takes two for each block of the state. */
extern const uint32_t ls_haraka_constants[LS_HARAKA_ROUNDS * 8][4];

/* After each round, word i of the state comes from the word that hexadecimal digit i names,
 * counting digits from the right. The short state is given twice, side by side. */
#define LS_HARAKA256_MIX UINT64_C(0xfbead9c873625140)
#define LS_HARAKA512_MIX UINT64_C(0xe6a25d194c08f7b3)

/* Haraka-512 keeps these four of its eight 64-bit words. */
static inline void ls_haraka512_truncate(uint8_t *out, const uint8_t *state) {
  memcpy(out, state + 8, 8);
  memcpy(out + 8, state + 24, 16);
  memcpy(out + 24, state + 48, 8);
}

#define LS_AES256_ROUNDS 14

typedef struct {
  uint32_t words[LS_AES256_ROUNDS + 1][4];
} ls_aes256_schedule;

/* FIPS 197, 5.2, on little-endian words, over a back end's SubWord. */
static inline void ls_aes256_expand_with(ls_aes256_schedule *schedule, const uint8_t key[32],
                                         uint32_t (*substitute)(uint32_t word)) {
  uint32_t word = 0;
  for (unsigned i = 0; i < 8; i++) schedule->words[i / 4][i % 4] = word = ls_load_le32(key + 4 * i);
  for (unsigned round = 2; round <= LS_AES256_ROUNDS; round++) {
    word = substitute(word);
    if (round % 2 == 0) word = (word >> 8 | word << 24) ^ 1u << (round / 2 - 1);
    for (unsigned i = 0; i < 4; i++) {
      schedule->words[round][i] = word ^= schedule->words[round - 2][i];
    }
  }
}

/* Hashes `count` inputs of 32 or 64 bytes to 32 bytes each. `out` may equal `in`. */
typedef void ls_haraka_kernel(uint8_t *out, const uint8_t *in, size_t count);

/* Replaces each node with its parent. It is the right child if its number is odd. A kernel may run
 * on past `count`, so the three arrays have LS_HARAKA_CLIMB_SLACK more entries, all of them set. */
#define LS_HARAKA_CLIMB_SLACK 8
typedef void ls_haraka_climb_kernel(uint8_t *nodes, const uint8_t *siblings,
                                    const uint32_t *numbers, size_t count);

typedef void ls_aes256_expand_kernel(ls_aes256_schedule *schedule, const uint8_t key[32]);

/* Encrypts the 16-byte big-endian counters from `first` to first + count - 1. */
typedef void ls_aes256_stream_kernel(uint8_t *out, const ls_aes256_schedule *schedule,
                                     uint32_t first, size_t count);

ls_haraka_kernel ls_haraka256, ls_haraka256_portable, ls_haraka512, ls_haraka512_portable;
/* Gives NULL where gathering the pairs for ls_haraka512 is as quick. */
#ifdef LS_DISPATCH
ls_haraka_climb_kernel *ls_haraka_climber(void);
#else
static inline ls_haraka_climb_kernel *ls_haraka_climber(void) { return NULL; }
#endif

ls_aes256_expand_kernel ls_aes256_expand, ls_aes256_expand_portable;
ls_aes256_stream_kernel ls_aes256_stream, ls_aes256_stream_portable;

#endif
