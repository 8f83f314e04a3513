/* Short messages that are put together in registers. Lengths and offsets must be constants. */
#ifndef LS_WAYS_MESSAGES_H
#define LS_WAYS_MESSAGES_H

#include "ways.template.h"

/* 16, 24 or 32 bytes, and then zeros. */
typedef struct {
  u32x4 low, high;
} way_value;

/* Starts as zeros, and is filled by way_place. */
typedef struct {
  u32x4 vectors[2 * BLOCK_VECTORS];
} way_message;

typedef struct {
  unsigned before;       /* how many bytes the starting state has taken */
  unsigned bytes;        /* of the message */
  unsigned digest_bytes; /* as of a value */
  unsigned count;        /* 1 or WAYS */
} way_form;

WAYS_INLINE way_value way_load(const uint8_t *from, const unsigned bytes) {
  typedef uint64_t halves __attribute__((vector_size(16)));
  way_value value = {u32x4_load(from), {0}};
  if (bytes == 24) {
    uint64_t rest;
    memcpy(&rest, from + VECTOR_BYTES, sizeof rest);
    value.high = u32x4_swap((u32x4)(halves){rest, 0});
  }
  if (bytes == 32) value.high = u32x4_load(from + VECTOR_BYTES);
  return value;
}

WAYS_INLINE void way_store(uint8_t *to, way_value value, const unsigned bytes) {
  const u32x4 low = u32x4_swap(value.low), high = u32x4_swap(value.high);
  memcpy(to, &low, VECTOR_BYTES);
  memcpy(to + VECTOR_BYTES, &high, bytes - VECTOR_BYTES);
}

WAYS_INLINE void way_place_vector(way_message *message, const unsigned at, u32x4 words) {
  const int offset = at % VECTOR_BYTES;
  u32x4 *vectors = message->vectors + at / VECTOR_BYTES;
  vectors[0] |= offset ? u32x4_shuffle(words, u32x4_move(offset)) : words;
  if (offset) vectors[1] |= u32x4_shuffle(words, u32x4_move(offset - VECTOR_BYTES));
}

WAYS_INLINE void way_place(way_message *message, const unsigned at, way_value value,
                           const unsigned bytes) {
  way_place_vector(message, at, value.low);
  if (bytes > VECTOR_BYTES) way_place_vector(message, at + VECTOR_BYTES, value.high);
}

/* Pads each message (FIPS 180-4, 5.1.1) and hashes it on from its state, which is used up. */
WAYS_INLINE void ways_finish(const way_form form, way_value *digests, sha256_state *states,
                             const way_message *messages) {
  const unsigned last = (form.bytes + 8) / LS_SHA256_BLOCK;
  LS_UNROLL(2)
  for (unsigned b = 0; b <= last; b++) {
    sha256_block blocks[WAYS];
    EACH_WAY(s, form.count) {
      LS_UNROLL(4)
      for (unsigned i = 0; i < BLOCK_VECTORS; i++) {
        const unsigned at = BLOCK_VECTORS * b + i;
        blocks[s].vectors[i] = u32x4_padding((int)form.bytes - (int)(VECTOR_BYTES * at));
        if (VECTOR_BYTES * at < form.bytes) blocks[s].vectors[i] |= messages[s].vectors[at];
      }
      if (b == last) blocks[s].vectors[3] |= (u32x4){0, 0, 0, 8 * (form.before + form.bytes)};
    }
    ways_compress(states, blocks, form.count);
  }
  const uint32_t if_24 = form.digest_bytes >= 24 ? ~0u : 0,
                 if_32 = form.digest_bytes == 32 ? ~0u : 0;
  EACH_WAY(s, form.count) {
    digests[s].low = sha256_abcd(states[s]);
    digests[s].high = sha256_efgh(states[s]) & (u32x4){if_24, if_24, if_32, if_32};
  }
}

#endif
