/* AES-128 under eight vectors of fresh keys, in two passes: the schedules into memory, and then the
 * blocks. Like a spilled register, the schedules are left to the caller's wipe of the stack. */
#include "cipher.template.h"
#include "interleave.template.h"

/* The recurrence of vector_schedule for four keys at once, whose last words share a vector. That
 * takes less than half the operations. `upper` has the halves of keys 0 and 1, and then of keys 2
 * and 3. */
typedef struct {
  aes_vector last[4], word, upper[2][2];
} vector_four_schedules;

VECTOR_INLINE void vector_four_begin(vector_four_schedules *four, const aes_vector keys[4]) {
  const aes_vector a = vector_low_words(keys[0], keys[1]), b = vector_high_words(keys[0], keys[1]);
  const aes_vector c = vector_low_words(keys[2], keys[3]), d = vector_high_words(keys[2], keys[3]);
  const aes_vector w0 = vector_low_halves(a, c), w1 = vector_high_halves(a, c);
  const aes_vector w2 = vector_low_halves(b, d), w3 = vector_high_halves(b, d);
  four->word = four->last[0] = w3;
  four->last[1] = vector_shuffle(w0 ^ w1 ^ w2 ^ w3, VECTOR_INDICES(VECTOR_DRIFT, 1));
  four->last[2] = vector_shuffle(w1 ^ w3, VECTOR_INDICES(VECTOR_DRIFT, 2));
  four->last[3] = vector_shuffle(w2 ^ w3, VECTOR_INDICES(VECTOR_DRIFT, 3));
  four->upper[0][0] = vector_high_halves(keys[0], keys[1]);
  four->upper[0][1] = vector_high_halves(keys[2], keys[3]);
  four->upper[1][0] = vector_low_words(w1 ^ w2, w2 ^ w3);
  four->upper[1][1] = vector_high_words(w1 ^ w2, w2 ^ w3);
}

VECTOR_INLINE void vector_four_next(vector_four_schedules *four, unsigned round,
                                    aes_vector keys[4]) {
  const unsigned r = round % 4;
  const aes_vector constant = VECTOR_ALL(VECTOR_RCON(round) << 8 * r);
  four->last[r] = vector_last_round(four->last[(round - 1) % 4], four->last[r] ^ constant);
  const aes_vector word =
      r ? vector_shuffle(four->last[r], VECTOR_INDICES(VECTOR_UNDRIFT, r)) : four->last[r];
  const aes_vector third = word ^ four->word;
  const aes_vector upper[2] = {vector_low_words(third, word), vector_high_words(third, word)};
  four->word = word;
  VECTOR_UNROLL for (unsigned pair = 0; pair < 2; pair++) {
    const aes_vector lower = upper[pair] ^ four->upper[round % 2][pair];
    four->upper[round % 2][pair] = upper[pair];
    keys[2 * pair] = vector_low_halves(lower, upper[pair]);
    keys[2 * pair + 1] = vector_high_halves(lower, upper[pair]);
  }
}

/* Round key r of key k goes to out[r - 1][k % 4][k / 4]. */
#ifndef LS_OWN_EIGHT_SCHEDULES
VECTOR_INLINE void vector_eight_schedules(aes_vector out[10][4][2], const aes_vector keys[8]) {
  VECTOR_UNROLL for (unsigned half = 0; half < 2; half++) {
    vector_four_schedules four;
    vector_four_begin(&four, keys + 4 * half);
    VECTOR_UNROLL for (unsigned round = 1; round <= 10; round++) {
      aes_vector next[4];
      vector_four_next(&four, round, next);
      VECTOR_UNROLL for (unsigned k = 0; k < 4; k++) out[round - 1][k][half] = next[k];
    }
  }
}
#endif

/* Does the ten rounds on two blocks for each of the four keys in one half. */
VECTOR_INLINE void vector_eight_blocks(aes_vector blocks[8], aes_vector round_keys[10][4][2],
                                       unsigned half) {
  VECTOR_UNROLL for (unsigned round = 0; round < 10; round++) {
    VECTOR_UNROLL for (unsigned b = 0; b < 8; b++) {
      const aes_vector key = round_keys[round][b / 2][half];
      blocks[b] = round < 9 ? vector_round(blocks[b], key) : vector_last_round(blocks[b], key);
    }
  }
}
