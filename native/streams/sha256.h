/* The SHA-256 compression function on several independent streams, interleaved; see quad.h. */
#ifndef LS_STREAMS_SHA256_H
#define LS_STREAMS_SHA256_H

#include "../core/hash/sha256.h"
#include "../core/hash/words.h"

/* Enough to hide the rounds' latency. More would only spill. */
#define STREAMS 4
#define EACH_STREAM(s, count) LS_UNROLL(4) for (unsigned s = 0; s < (count); s++)

#define QUAD_BYTES 16
#define BLOCK_QUADS 4

/* A block, and room for the rest of its schedule. Like a spilled register, one that is made inside
 * a loop is left to the caller's wipe of the stack. */
typedef struct {
  quad quads[16];
} sha256_block;

STREAMS_INLINE quad quad_read(const void *from) {
  quad words;
  memcpy(&words, from, sizeof words);
  return words;
}

/* Where in the message each byte of a quad stands, as its words are big-endian. */
#define QUAD_POSITIONS ((quad_bytes){3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12})

/* From bytes in memory's order to words, or back. */
STREAMS_INLINE quad quad_swap(quad from) { return quad_shuffle(from, QUAD_POSITIONS); }

STREAMS_INLINE quad quad_load(const uint8_t *bytes) { return quad_swap(quad_read(bytes)); }

/* The shuffle that moves a quad's bytes `by` places on in the message, or back if that is negative.
 * Zeros come in. */
STREAMS_INLINE quad_bytes quad_move(int by) {
  const quad_bytes from = QUAD_POSITIONS - (uint8_t)by;
  return (from ^ 3) | (quad_bytes)(from >= QUAD_BYTES);
}

/* The byte that starts the padding, `at` bytes on, or zeros if that is outside the quad. */
STREAMS_INLINE quad quad_padding(int at) {
  return (quad)((quad_bytes)(QUAD_POSITIONS == (uint8_t)at) & 0x80);
}

STREAMS_INLINE sha256_state sha256_resume(const uint32_t words[8]) {
  return sha256_from_words(quad_read(words), quad_read(words + 4));
}

STREAMS_INLINE void sha256_suspend(uint32_t words[8], sha256_state state) {
  const quad abcd = sha256_abcd(state), efgh = sha256_efgh(state);
  memcpy(words, &abcd, sizeof abcd);
  memcpy(words + 4, &efgh, sizeof efgh);
}

STREAMS_INLINE void sha256_load_block(sha256_block *block, const uint8_t *bytes) {
  LS_UNROLL(4)
  for (unsigned i = 0; i < BLOCK_QUADS; i++) block->quads[i] = quad_load(bytes + QUAD_BYTES * i);
}

/* The steps of a stream that takes turns with others, and so keeps its schedule in memory. */
#ifndef STREAMS_OWN_TURNS
STREAMS_INLINE void sha256_rounds_in_turn(sha256_state *state, const quad *words,
                                          const uint32_t *constants) {
  *state = sha256_four_rounds(*state, *words + quad_read(constants));
}

STREAMS_INLINE quad sha256_schedule_in_turn(const quad older[3], quad newest) {
  return sha256_schedule(older[0], older[1], older[2], newest);
}
#endif

STREAMS_INLINE void sha256_add(sha256_state *state, sha256_state working) {
  state->first += working.first;
  state->second += working.second;
}

/* One stream waits for its rounds, so its schedule stays in registers. */
STREAMS_INLINE void sha256_compress(sha256_state *state, sha256_block *block) {
  sha256_state working = *state;
  quad *w = block->quads;
  LS_UNROLL(16)
  for (unsigned t = 0; t < 16; t++) {
    if (t >= BLOCK_QUADS)
      w[t % 4] = sha256_schedule(w[t % 4], w[(t + 1) % 4], w[(t + 2) % 4], w[(t + 3) % 4]);
    working = sha256_four_rounds(working, w[t % 4] + quad_read(ls_sha256_constants + 4 * t));
  }
  sha256_add(state, working);
}

STREAMS_INLINE void streams_interleave(sha256_state *states, sha256_block *blocks) {
  sha256_state working[STREAMS];
  quad newest[STREAMS];
  /* Where the first words are fixed, the compiler takes their rounds out of the caller's loop. */
  EACH_STREAM(s, STREAMS) {
    working[s] = sha256_four_rounds(states[s], blocks[s].quads[0] + quad_read(ls_sha256_constants));
    newest[s] = blocks[s].quads[3];
  }
  /* The schedule runs ahead, so that no round waits for it. Unrolled, this is no faster, and a few
   * copies of it overflow the cache of decoded code. */
  LS_UNROLL(1)
  for (size_t t = 1; t <= 12; t++) {
    EACH_STREAM(s, STREAMS) {
      quad *w = blocks[s].quads + t;
      sha256_rounds_in_turn(&working[s], w, ls_sha256_constants + 4 * t);
      w[3] = newest[s] = sha256_schedule_in_turn(w - 1, newest[s]);
    }
  }
  LS_UNROLL(3)
  for (size_t t = 13; t < 16; t++) {
    EACH_STREAM(s, STREAMS) {
      sha256_rounds_in_turn(&working[s], blocks[s].quads + t, ls_sha256_constants + 4 * t);
    }
  }
  EACH_STREAM(s, STREAMS) sha256_add(&states[s], working[s]);
}

/* `count` is 1 or STREAMS. The blocks are overwritten. */
STREAMS_INLINE void streams_compress(sha256_state *states, sha256_block *blocks,
                                     const unsigned count) {
  if (count == 1) sha256_compress(states, blocks);
  else streams_interleave(states, blocks);
}

#endif
