/* The SHA-256 compression function on several hashes, interleaved. Each is a "way". */
#ifndef LS_WAYS_SHA256_H
#define LS_WAYS_SHA256_H

#ifndef WAYS_INLINE
#error "compile with an instruction set from native/arch"
#endif

#include "../../core/hash/sha256.h"
#include "../../core/hash/words.h"

/* Enough to hide the rounds' latency. More would only spill. */
#define WAYS 4
#define EACH_WAY(s, count) LS_UNROLL(4) for (unsigned s = 0; s < (count); s++)

#define VECTOR_BYTES 16
#define BLOCK_VECTORS 4

/* A block, and room for the rest of its schedule. Like a spilled register, one that is made inside
 * a loop is left to the caller's wipe of the stack. */
typedef struct {
  u32x4 vectors[16];
} sha256_block;

WAYS_INLINE u32x4 u32x4_read(const void *from) {
  u32x4 words;
  memcpy(&words, from, sizeof words);
  return words;
}

/* Where in the message each byte of a vector stands, as its words are big-endian. */
#define BYTE_POSITIONS ((u8x16){3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12})

/* From bytes in memory's order to words, or back. */
WAYS_INLINE u32x4 u32x4_swap(u32x4 from) { return u32x4_shuffle(from, BYTE_POSITIONS); }

WAYS_INLINE u32x4 u32x4_load(const uint8_t *bytes) { return u32x4_swap(u32x4_read(bytes)); }

/* The shuffle that moves a vector's bytes `by` places on in the message, or back if that is
 * negative. Zeros come in. */
WAYS_INLINE u8x16 u32x4_move(int by) {
  const u8x16 from = BYTE_POSITIONS - (uint8_t)by;
  return (from ^ 3) | (u8x16)(from >= VECTOR_BYTES);
}

/* The byte that starts the padding, `at` bytes on, or zeros if that is outside the vector. */
WAYS_INLINE u32x4 u32x4_padding(int at) {
  return (u32x4)((u8x16)(BYTE_POSITIONS == (uint8_t)at) & 0x80);
}

WAYS_INLINE sha256_state sha256_resume(const uint32_t words[8]) {
  return sha256_from_words(u32x4_read(words), u32x4_read(words + 4));
}

WAYS_INLINE void sha256_suspend(uint32_t words[8], sha256_state state) {
  const u32x4 abcd = sha256_abcd(state), efgh = sha256_efgh(state);
  memcpy(words, &abcd, sizeof abcd);
  memcpy(words + 4, &efgh, sizeof efgh);
}

WAYS_INLINE void sha256_load_block(sha256_block *block, const uint8_t *bytes) {
  LS_UNROLL(4)
  for (unsigned i = 0; i < BLOCK_VECTORS; i++)
    block->vectors[i] = u32x4_load(bytes + VECTOR_BYTES * i);
}

/* The steps of a way that takes turns with others, and so keeps its schedule in memory. */
#ifndef LS_OWN_SHA256_TURNS
WAYS_INLINE void sha256_rounds_in_turn(sha256_state *state, const u32x4 *words,
                                       const uint32_t *constants) {
  *state = sha256_four_rounds(*state, *words + u32x4_read(constants));
}

WAYS_INLINE u32x4 sha256_schedule_in_turn(const u32x4 older[3], u32x4 newest) {
  return sha256_schedule(older[0], older[1], older[2], newest);
}
#endif

WAYS_INLINE void sha256_add(sha256_state *state, sha256_state working) {
  state->first += working.first;
  state->second += working.second;
}

/* One way waits for its rounds, so its schedule stays in registers. */
WAYS_INLINE void sha256_compress(sha256_state *state, sha256_block *block) {
  sha256_state working = *state;
  u32x4 *w = block->vectors;
  LS_UNROLL(16)
  for (unsigned t = 0; t < 16; t++) {
    if (t >= BLOCK_VECTORS)
      w[t % 4] = sha256_schedule(w[t % 4], w[(t + 1) % 4], w[(t + 2) % 4], w[(t + 3) % 4]);
    working = sha256_four_rounds(working, w[t % 4] + u32x4_read(ls_sha256_constants + 4 * t));
  }
  sha256_add(state, working);
}

WAYS_INLINE void ways_interleave(sha256_state *states, sha256_block *blocks) {
  sha256_state working[WAYS];
  u32x4 newest[WAYS];
  /* Where the first words are fixed, the compiler takes their rounds out of the caller's loop. */
  EACH_WAY(s, WAYS) {
    working[s] =
        sha256_four_rounds(states[s], blocks[s].vectors[0] + u32x4_read(ls_sha256_constants));
    newest[s] = blocks[s].vectors[3];
  }
  /* The schedule runs ahead, so that no round waits for it. Unrolled, this is no faster, and a few
   * copies of it overflow the cache of decoded code. */
  LS_UNROLL(1)
  for (size_t t = 1; t <= 12; t++) {
    EACH_WAY(s, WAYS) {
      u32x4 *w = blocks[s].vectors + t;
      sha256_rounds_in_turn(&working[s], w, ls_sha256_constants + 4 * t);
      w[3] = newest[s] = sha256_schedule_in_turn(w - 1, newest[s]);
    }
  }
  LS_UNROLL(3)
  for (size_t t = 13; t < 16; t++) {
    EACH_WAY(s, WAYS) {
      sha256_rounds_in_turn(&working[s], blocks[s].vectors + t, ls_sha256_constants + 4 * t);
    }
  }
  EACH_WAY(s, WAYS) sha256_add(&states[s], working[s]);
}

/* `count` is 1 or WAYS. The blocks are overwritten. */
WAYS_INLINE void ways_compress(sha256_state *states, sha256_block *blocks, const unsigned count) {
  if (count == 1) sha256_compress(states, blocks);
  else ways_interleave(states, blocks);
}

#endif
