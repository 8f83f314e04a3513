/* The kernels of hash/haraka.h for verifiers, on the look-up tables of the AES-128 back end. Like
 * that, it must never be linked with signing. */
#include "../native/core/hash/haraka.h"
#include "aes_tables.c"

static inline void aes_round(uint32_t block[4], const uint32_t key[4]) {
  const uint32_t a = block[0], b = block[1], c = block[2], d = block[3];
  block[0] = mixed(a, b, c, d) ^ key[0];
  block[1] = mixed(b, c, d, a) ^ key[1];
  block[2] = mixed(c, d, a, b) ^ key[2];
  block[3] = mixed(d, a, b, c) ^ key[3];
}

/* The permutation of a state of `width` blocks, plus its input. */
__attribute__((always_inline)) static inline void permute(uint32_t *state, const uint8_t *in,
                                                          unsigned width, uint64_t sources) {
  uint32_t before[16];
  if (!columns[0][0]) fill_columns();
  memcpy(state, in, 16 * width);
#pragma nounroll
  for (unsigned round = 0; round < LS_HARAKA_ROUNDS; round++) {
#pragma nounroll
    for (unsigned step = 2 * round; step < 2 * round + 2; step++) {
#pragma unroll
      for (unsigned b = 0; b < width; b++) {
        aes_round(state + 4 * b, ls_haraka_constants[step * width + b]);
      }
    }
    memcpy(before, state, 16 * width);
#pragma unroll
    for (unsigned i = 0; i < 4 * width; i++) state[i] = before[sources >> 4 * i & 15];
  }
  memcpy(before, in, 16 * width);
  for (unsigned i = 0; i < 4 * width; i++) state[i] ^= before[i];
}

__attribute__((noinline)) void ls_haraka256(uint8_t *out, const uint8_t *in, size_t count) {
  for (uint32_t state[8]; count--; in += sizeof state, out += LS_HARAKA_BYTES) {
    permute(state, in, 2, LS_HARAKA256_MIX);
    memcpy(out, state, sizeof state);
  }
}

__attribute__((noinline)) void ls_haraka512(uint8_t *out, const uint8_t *in, size_t count) {
  for (uint32_t state[16]; count--; in += sizeof state, out += LS_HARAKA_BYTES) {
    permute(state, in, 4, LS_HARAKA512_MIX);
    ls_haraka512_truncate(out, (const uint8_t *)state);
  }
}

static uint32_t substitute_word(uint32_t word) { return substituted(word, word, word, word); }

void ls_aes256_expand(ls_aes256_schedule *schedule, const uint8_t key[32]) {
  if (!columns[0][0]) fill_columns();
  ls_aes256_expand_with(schedule, key, substitute_word);
}

void ls_aes256_ctr(uint8_t *out, const ls_aes256_schedule *schedule, uint32_t first, size_t count) {
  for (; count--; out += 16) {
    uint32_t x[4];
    memcpy(x, schedule->words[0], sizeof x);
    x[3] ^= __builtin_bswap32(first++);
#pragma nounroll
    for (unsigned round = 1; round < LS_AES256_ROUNDS; round++)
      aes_round(x, schedule->words[round]);
    for (unsigned i = 0; i < 4; i++) {
      const uint32_t column = substituted(x[i], x[(i + 1) % 4], x[(i + 2) % 4], x[(i + 3) % 4]);
      ls_store_le32(out + 4 * i, column ^ schedule->words[LS_AES256_ROUNDS][i]);
    }
  }
}
