/* What SHA-256 and SHA-512 share across lanes. */
#ifndef LS_LANES_SHA2_H
#define LS_LANES_SHA2_H

#define LANE_LATER(word, bits) ((word) >> (bits))
#define LANE_EARLIER(word, bits) ((word) << (bits))
#define LANE_BYTE_SHIFT(at) (8 * (LANE_BYTES - 1 - (at)))
#include "words.template.h"

#define LANES_BLOCK (16 * LANE_BYTES)

/* lanes_sha2(state, block) is the compression function. It may overwrite the block. */
#if LANES == 1
LANES_INLINE void lanes_sha2(lanes state[8], lanes block[16]) {
  uint8_t bytes[LANES_BLOCK];
  for (uint8_t i = 0; i < 16; i++) lane_store(bytes + i * LANE_BYTES, block[i]);
  LANES_SHA2(_blocks)(state, bytes, 1);
}

#else
typedef lanes sha2_word;
#define SHA2_BITS (8 * LANE_BYTES)
#define SHA2_IS_VECTOR
#define SHA2_EACH_ROUND LS_UNROLL(16)
#define SHA2_EACH_PASS LS_UNROLL(5)
#ifdef __wasm__
#define SHA2_INLINE LANES_SHARED
#else
#define SHA2_INLINE LANES_INLINE
#endif
#include "../sha2_rounds.template.h"

LANES_INLINE void lanes_sha2(lanes state[8], lanes block[16]) {
  lanes w[SHA2_SCHEDULE];
  LS_UNROLL_FOR_SPEED(16)
  for (unsigned i = 0; i < 16; i++) w[i] = block[i];
  sha2_compress(state, w);
}
#endif

/* lanes_sha2 is inlined, so that constant words fold. This is for all but the hottest loop. */
LANES_SHARED void lanes_sha2_shared(lanes state[8], lanes block[16]) { lanes_sha2(state, block); }

/* The same state in every lane, from the `state` of a stream. */
LANES_INLINE void lanes_sha2_resume(lanes state[8], const lane_word midstate[8]) {
  LS_UNROLL_FOR_SPEED(8)
  for (unsigned i = 0; i < 8; i++) state[i] = lanes_all(midstate[i]);
}

/* Pads a last block that holds `held` bytes and then zeros, of a message of `total` bytes. */
LANES_INLINE void lanes_sha2_pad(lanes block[16], size_t held, lane_word total) {
  lanes_place_byte(block, held, lanes_all(0x80));
  block[15] = lanes_all(8 * total);
}

#endif
