/* ls_sha256_batch: many messages of one length. */
#include "sha256.h"

/* How to make one quad of the padded tail from sixteen bytes that lie within the message. */
typedef struct {
  size_t from;
  quad_bytes picks;
  quad padding;
} tail_quad;

typedef struct {
  sha256_state start;
  size_t whole_bytes, tail_quads;
  tail_quad tail[2 * BLOCK_QUADS];
} batch_plan;

STREAMS_INLINE void plan_batch(batch_plan *plan, const ls_sha256 *prefix, size_t message_bytes) {
  const unsigned held = message_bytes % LS_SHA256_BLOCK;
  const uint64_t bits = 8 * (prefix->length + message_bytes);
  plan->start = sha256_resume(prefix->state);
  plan->whole_bytes = message_bytes - held;
  plan->tail_quads = held + 8 < LS_SHA256_BLOCK ? BLOCK_QUADS : 2 * BLOCK_QUADS;
  for (unsigned i = 0; i < plan->tail_quads; i++) {
    const size_t at = plan->whole_bytes + QUAD_BYTES * i;
    tail_quad *tail = &plan->tail[i];
    tail->from = ls_min(at, message_bytes - QUAD_BYTES);
    const quad_bytes picks = QUAD_POSITIONS + (uint8_t)(at - tail->from);
    tail->picks = picks | (quad_bytes)(picks >= QUAD_BYTES);
    tail->padding = quad_padding((int)held - (int)(QUAD_BYTES * i));
  }
  plan->tail[plan->tail_quads - 1].padding |= (quad){0, 0, (uint32_t)(bits >> 32), (uint32_t)bits};
}

STREAMS_INLINE void hash_messages(const batch_plan *plan, sha256_state *states,
                                  sha256_block *blocks, const uint8_t *const *messages,
                                  const unsigned count) {
  EACH_STREAM(s, count) states[s] = plan->start;
  for (size_t at = 0; at < plan->whole_bytes; at += LS_SHA256_BLOCK) {
    EACH_STREAM(s, count) sha256_load_block(&blocks[s], messages[s] + at);
    streams_compress(states, blocks, count);
  }
  for (const tail_quad *tail = plan->tail; tail < plan->tail + plan->tail_quads;) {
    LS_UNROLL(4)
    for (unsigned i = 0; i < BLOCK_QUADS; i++, tail++) {
      EACH_STREAM(s, count) {
        blocks[s].quads[i] =
            quad_shuffle(quad_read(messages[s] + tail->from), tail->picks) | tail->padding;
      }
    }
    streams_compress(states, blocks, count);
  }
}

STREAMS_INLINE void store_digest(uint8_t *digest, size_t bytes, sha256_state state) {
  const quad whole[2] = {quad_swap(sha256_abcd(state)), quad_swap(sha256_efgh(state))};
  if (bytes == QUAD_BYTES) memcpy(digest, whole, QUAD_BYTES);
  else memcpy(digest, whole, bytes);
}

__typeof__(ls_sha256_batch) ls_sha256_batch_portable;

STREAMS_TARGET void STREAMS_NAME(ls_sha256_batch)(const ls_sha256 *prefix, uint8_t *digests,
                                                  size_t digest_bytes, const uint8_t *messages,
                                                  size_t message_bytes, size_t count) {
  if (message_bytes < QUAD_BYTES) {
    ls_sha256_batch_portable(prefix, digests, digest_bytes, messages, message_bytes, count);
    return;
  }
  batch_plan plan;
  sha256_state states[STREAMS];
  sha256_block blocks[STREAMS];
  plan_batch(&plan, prefix, message_bytes);
  for (size_t done = 0; done < count; done += STREAMS) {
    const size_t used = ls_min(STREAMS, count - done);
    const uint8_t *own[STREAMS];
    EACH_STREAM(s, STREAMS) own[s] = messages + (done + ls_min(s, used - 1)) * message_bytes;
    if (used == 1) hash_messages(&plan, states, blocks, own, 1);
    else hash_messages(&plan, states, blocks, own, STREAMS);
    for (size_t s = 0; s < used; s++) {
      store_digest(digests + (done + s) * digest_bytes, digest_bytes, states[s]);
    }
  }
  ls_wipe(states, sizeof states);
  ls_wipe(blocks, sizeof blocks);
}
