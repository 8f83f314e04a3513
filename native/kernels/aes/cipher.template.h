/* AES-128 on vectors of blocks, where every lane has a key of its own that is used only once. */
#ifndef LS_AES_CIPHER_H
#define LS_AES_CIPHER_H

#ifndef VECTOR_BYTES
#error "compile with an instruction set from native/arch"
#endif

#include "../../core/hash/aes_zero_key.h"

/* Shuffle indices for word `w` of a block, after RotWord has been applied `r` times. */
#define VECTOR_WORD(w, r)                                                                          \
  (0x04040404u * (w) + (((r) + 0u) & 3) + ((((r) + 1u) & 3) << 8) + ((((r) + 2u) & 3) << 16) +     \
   ((((r) + 3u) & 3) << 24))
#define VECTOR_SPREAD(vector, w, r) vector_shuffle(vector, VECTOR_ALL(VECTOR_WORD(w, r)))

/* The key schedule of FIPS 197, 5.2, rearranged so that one AESENCLAST is all that a round waits
 * for. With W[r] the last word of round key r,
 *
 *   W[r + 1] = W[r - 3] ^ SubWord(RotWord(W[r])) ^ Rcon.
 *
 * `last` holds W[r] in every column, with RotWord undone r times, which removes the rotation from
 * that recurrence. The other words follow off the critical path: the upper half of round key r is
 * (W[r] ^ W[r - 1], W[r]), and its lower half is that plus the upper half of round key r - 2. */
typedef struct {
  aes_vector last[4], word, upper[2];
} vector_schedule;

VECTOR_INLINE void vector_schedule_begin(vector_schedule *schedule, aes_vector key) {
  const aes_vector upper = vector_shuffle(
      key, VECTOR_OF(VECTOR_WORD(2, 0), VECTOR_WORD(3, 0), VECTOR_WORD(2, 0), VECTOR_WORD(3, 0)));
  const aes_vector neighbours = key ^ (aes_vector)((vector_u64)key << 32);
  const aes_vector halves = key ^ upper;
  schedule->word = schedule->last[0] = VECTOR_SPREAD(key, 3, 0);
  schedule->last[1] = VECTOR_SPREAD(neighbours, 1, 3) ^ VECTOR_SPREAD(neighbours, 3, 3);
  schedule->last[2] = VECTOR_SPREAD(halves, 1, 2);
  schedule->last[3] = VECTOR_SPREAD(neighbours, 3, 1);
  schedule->upper[0] = upper;
  schedule->upper[1] =
      upper ^ vector_shuffle(key, VECTOR_OF(VECTOR_WORD(1, 0), VECTOR_WORD(2, 0), 0, 0));
}

/* The schedule as the standard has it. It waits longer, but lives in one register. */
VECTOR_INLINE aes_vector vector_next_key(aes_vector key, unsigned round) {
  const aes_vector word =
      vector_last_round(VECTOR_SPREAD(key, 3, 1), VECTOR_ALL(VECTOR_RCON(round)));
  key ^= (aes_vector)((vector_u64)key << 32);
  return key ^
         vector_shuffle(key,
                        VECTOR_OF(0x80808080, 0x80808080, VECTOR_WORD(1, 0), VECTOR_WORD(1, 0))) ^
         word;
}

/* Gives round key `round`, asked for in order from 1 to 10. */
VECTOR_INLINE aes_vector vector_schedule_next(vector_schedule *schedule, unsigned round) {
  const uint32_t constant = VECTOR_RCON(round) << round % 4 * 8;
  const aes_vector last = vector_last_round(schedule->last[(round - 1) % 4],
                                            schedule->last[round % 4] ^ VECTOR_ALL(constant));
  const aes_vector word = round % 4 ? VECTOR_SPREAD(last, 0, round) : last;
  const aes_vector upper = word ^ (schedule->word & VECTOR_OF(~0u, 0, ~0u, 0));
  const aes_vector key = upper ^ (schedule->upper[round % 2] & VECTOR_OF(~0u, ~0u, 0, 0));
  schedule->last[round % 4] = last;
  schedule->word = word;
  schedule->upper[round % 2] = upper;
  return key;
}

#define VECTOR_KEYS_MAX 4

/* Encrypts in place `per_key` consecutive vectors under each of `count` vectors of keys, round by
 * round so that their latencies overlap. Both counts must be constants. */
VECTOR_INLINE void vector_encrypt(aes_vector *blocks, const aes_vector *keys, unsigned count,
                                  unsigned per_key) {
  /* Several quick schedules would spill sixteen registers, and the keys hide each other's waits. */
  const int is_quick = count == 1 || BLOCKS == 4;
  vector_schedule schedules[VECTOR_KEYS_MAX];
  aes_vector round_keys[VECTOR_KEYS_MAX];
  VECTOR_UNROLL for (unsigned k = 0; k < count; k++) {
    vector_schedule_begin(schedules + k, round_keys[k] = keys[k]);
    VECTOR_UNROLL for (unsigned b = 0; b < per_key; b++) blocks[k * per_key + b] ^= keys[k];
  }
  VECTOR_UNROLL for (unsigned round = 1; round <= 10; round++) {
    VECTOR_UNROLL for (unsigned k = 0; k < count; k++) {
      const aes_vector key = round_keys[k] = is_quick ? vector_schedule_next(schedules + k, round)
                                                      : vector_next_key(round_keys[k], round);
      VECTOR_UNROLL for (unsigned b = 0; b < per_key; b++) {
        aes_vector *block = blocks + k * per_key + b;
        *block = round < 10 ? vector_round(*block, key) : vector_last_round(*block, key);
      }
    }
  }
}

#define CHAIN_VECTORS 8

/* values = AES(0, values) xor values, for a constant count of at most CHAIN_VECTORS. */
VECTOR_INLINE void vector_mmo_zero_key(aes_vector *values, unsigned count) {
  aes_vector states[CHAIN_VECTORS];
  VECTOR_UNROLL for (unsigned round = 1; round <= 10; round++) {
    const uint32_t *words = ls_aes_zero_key_schedule[round];
    const aes_vector key = VECTOR_OF(words[0], words[1], words[2], words[3]);
    VECTOR_UNROLL for (unsigned i = 0; i < count; i++) {
      if (round == 10) values[i] = vector_last_round(states[i], key ^ values[i]);
      else states[i] = vector_round(round == 1 ? values[i] : states[i], key);
    }
  }
}

#endif
