/* Short messages that are put together in registers. Lengths and offsets must be constants. */
#ifndef LS_STREAMS_MESSAGES_H
#define LS_STREAMS_MESSAGES_H

#include "sha256.h"

/* 16, 24 or 32 bytes, and then zeros. */
typedef struct {
  quad low, high;
} stream_value;

/* Starts as zeros, and is filled by stream_place. */
typedef struct {
  quad quads[2 * BLOCK_QUADS];
} stream_message;

typedef struct {
  unsigned before;       /* how many bytes the starting state has taken */
  unsigned bytes;        /* of the message */
  unsigned digest_bytes; /* as of a value */
  unsigned count;        /* 1 or STREAMS */
} stream_form;

STREAMS_INLINE stream_value stream_load(const uint8_t *from, const unsigned bytes) {
  typedef uint64_t halves __attribute__((vector_size(16)));
  stream_value value = {quad_load(from), {0}};
  if (bytes == 24) {
    uint64_t rest;
    memcpy(&rest, from + QUAD_BYTES, sizeof rest);
    value.high = quad_swap((quad)(halves){rest, 0});
  }
  if (bytes == 32) value.high = quad_load(from + QUAD_BYTES);
  return value;
}

STREAMS_INLINE void stream_store(uint8_t *to, stream_value value, const unsigned bytes) {
  const quad low = quad_swap(value.low), high = quad_swap(value.high);
  memcpy(to, &low, QUAD_BYTES);
  memcpy(to + QUAD_BYTES, &high, bytes - QUAD_BYTES);
}

STREAMS_INLINE void stream_place_quad(stream_message *message, const unsigned at, quad words) {
  const int offset = at % QUAD_BYTES;
  quad *quads = message->quads + at / QUAD_BYTES;
  quads[0] |= offset ? quad_shuffle(words, quad_move(offset)) : words;
  if (offset) quads[1] |= quad_shuffle(words, quad_move(offset - QUAD_BYTES));
}

STREAMS_INLINE void stream_place(stream_message *message, const unsigned at, stream_value value,
                                 const unsigned bytes) {
  stream_place_quad(message, at, value.low);
  if (bytes > QUAD_BYTES) stream_place_quad(message, at + QUAD_BYTES, value.high);
}

/* Pads each message (FIPS 180-4, 5.1.1) and hashes it on from its state, which is used up. */
STREAMS_INLINE void streams_finish(const stream_form form, stream_value *digests,
                                   sha256_state *states, const stream_message *messages) {
  const unsigned last = (form.bytes + 8) / LS_SHA256_BLOCK;
  LS_UNROLL(2)
  for (unsigned b = 0; b <= last; b++) {
    sha256_block blocks[STREAMS];
    EACH_STREAM(s, form.count) {
      LS_UNROLL(4)
      for (unsigned i = 0; i < BLOCK_QUADS; i++) {
        const unsigned at = BLOCK_QUADS * b + i;
        blocks[s].quads[i] = quad_padding((int)form.bytes - (int)(QUAD_BYTES * at));
        if (QUAD_BYTES * at < form.bytes) blocks[s].quads[i] |= messages[s].quads[at];
      }
      if (b == last) blocks[s].quads[3] |= (quad){0, 0, 0, 8 * (form.before + form.bytes)};
    }
    streams_compress(states, blocks, form.count);
  }
  const uint32_t if_24 = form.digest_bytes >= 24 ? ~0u : 0,
                 if_32 = form.digest_bytes == 32 ? ~0u : 0;
  EACH_STREAM(s, form.count) {
    digests[s].low = sha256_abcd(states[s]);
    digests[s].high = sha256_efgh(states[s]) & (quad){if_24, if_24, if_32, if_32};
  }
}

#endif
