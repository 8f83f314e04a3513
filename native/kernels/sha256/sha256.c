/* The SHA-256 kernels of core/backend.h: many messages of one length, or one long one. */
#include "ways.template.h"

/* How to make one vector of the padded tail from sixteen bytes that lie within the message. */
typedef struct {
  size_t from;
  u8x16 picks;
  u32x4 padding;
} tail_vector;

typedef struct {
  sha256_state start;
  size_t whole_bytes, tail_vectors;
  tail_vector tail[2 * BLOCK_VECTORS];
} batch_plan;

WAYS_INLINE void plan_batch(batch_plan *plan, const ls_sha256 *prefix, size_t message_bytes) {
  const unsigned held = message_bytes % LS_SHA256_BLOCK;
  const uint64_t bits = 8 * (prefix->length + message_bytes);
  plan->start = sha256_resume(prefix->state);
  plan->whole_bytes = message_bytes - held;
  plan->tail_vectors = held + 8 < LS_SHA256_BLOCK ? BLOCK_VECTORS : 2 * BLOCK_VECTORS;
  for (unsigned i = 0; i < plan->tail_vectors; i++) {
    const size_t at = plan->whole_bytes + VECTOR_BYTES * i;
    tail_vector *tail = &plan->tail[i];
    tail->from = ls_min(at, message_bytes - VECTOR_BYTES);
    const u8x16 picks = BYTE_POSITIONS + (uint8_t)(at - tail->from);
    tail->picks = picks | (u8x16)(picks >= VECTOR_BYTES);
    tail->padding = u32x4_padding((int)held - (int)(VECTOR_BYTES * i));
  }
  plan->tail[plan->tail_vectors - 1].padding |=
      (u32x4){0, 0, (uint32_t)(bits >> 32), (uint32_t)bits};
}

WAYS_INLINE void hash_messages(const batch_plan *plan, sha256_state *states, sha256_block *blocks,
                               const uint8_t *const *messages, const unsigned count) {
  EACH_WAY(s, count) states[s] = plan->start;
  for (size_t at = 0; at < plan->whole_bytes; at += LS_SHA256_BLOCK) {
    EACH_WAY(s, count) sha256_load_block(&blocks[s], messages[s] + at);
    ways_compress(states, blocks, count);
  }
  for (const tail_vector *tail = plan->tail; tail < plan->tail + plan->tail_vectors;) {
    LS_UNROLL(4)
    for (unsigned i = 0; i < BLOCK_VECTORS; i++, tail++) {
      EACH_WAY(s, count) {
        blocks[s].vectors[i] =
            u32x4_shuffle(u32x4_read(messages[s] + tail->from), tail->picks) | tail->padding;
      }
    }
    ways_compress(states, blocks, count);
  }
}

WAYS_INLINE void store_digest(uint8_t *digest, size_t bytes, sha256_state state) {
  const u32x4 whole[2] = {u32x4_swap(sha256_abcd(state)), u32x4_swap(sha256_efgh(state))};
  if (bytes == VECTOR_BYTES) memcpy(digest, whole, VECTOR_BYTES);
  else memcpy(digest, whole, bytes);
}

__typeof__(ls_sha256_batch) ls_sha256_batch_portable;

void LS_KERNEL(ls_sha256_batch)(const ls_sha256 *prefix, uint8_t *digests, size_t digest_bytes,
                                const uint8_t *messages, size_t message_bytes, size_t count) {
  if (message_bytes < VECTOR_BYTES) {
    ls_sha256_batch_portable(prefix, digests, digest_bytes, messages, message_bytes, count);
    return;
  }
  batch_plan plan;
  sha256_state states[WAYS];
  sha256_block blocks[WAYS];
  plan_batch(&plan, prefix, message_bytes);
  for (size_t done = 0; done < count; done += WAYS) {
    const size_t used = ls_min(WAYS, count - done);
    const uint8_t *own[WAYS];
    EACH_WAY(s, WAYS) own[s] = messages + (done + ls_min(s, used - 1)) * message_bytes;
    if (used == 1) hash_messages(&plan, states, blocks, own, 1);
    else hash_messages(&plan, states, blocks, own, WAYS);
    for (size_t s = 0; s < used; s++) {
      store_digest(digests + (done + s) * digest_bytes, digest_bytes, states[s]);
    }
  }
  ls_wipe(states, sizeof states);
  ls_wipe(blocks, sizeof blocks);
}

void LS_KERNEL(ls_sha256_blocks)(uint32_t words[8], const uint8_t *blocks, size_t count) {
  sha256_state state = sha256_resume(words);
  for (; count--; blocks += LS_SHA256_BLOCK) {
    sha256_block block;
    sha256_load_block(&block, blocks);
    sha256_compress(&state, &block);
  }
  sha256_suspend(words, state);
}
