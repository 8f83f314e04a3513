/* The SHA-256 kernels of core/schemes/lms/kernels.h. */
#include "../core/schemes/lms/kernels.h"
#include "chains.h"
#include "messages.h"

#define KERNEL(name) STREAMS_TARGET void STREAMS_NAME(ls_lms_sha256_##name)
#define VALUE_AT (LMS_PREFIX_BYTES + 1)

/* What follows the identifier in a step's input (RFC 8554, 4.3). */
STREAMS_INLINE quad position_words(uint32_t leaf, uint32_t chain, uint8_t step) {
  return (quad){leaf, chain << 16 | (uint32_t)step << 8, 0, 0};
}

STREAMS_INLINE void take_step(sha256_state initial, quad id, const quad *positions,
                              stream_value *values, const unsigned n) {
  stream_message messages[STREAMS];
  sha256_state states[STREAMS];
  EACH_STREAM(s, STREAMS) {
    states[s] = initial;
    messages[s] = (stream_message){{id, positions[s]}};
    stream_place(&messages[s], VALUE_AT, values[s], n);
  }
  streams_finish((stream_form){0, VALUE_AT + n, n, STREAMS}, values, states, messages);
}

STREAMS_INLINE void take_chains(const ls_lms *lms, uint32_t leaf, streams_chains *run,
                                const unsigned n) {
  const sha256_state initial = sha256_resume(ls_sha256_initial);
  const quad id = quad_load(lms->id);
  for (streams_steps steps; streams_chains_next(run, &steps);) {
    stream_value values[STREAMS];
    quad positions[STREAMS];
    EACH_STREAM(s, STREAMS) {
      positions[s] = position_words(leaf, steps.chain[s], steps.number[s]);
      values[s] = stream_load(steps.value[s], n);
    }
    take_step(initial, id, positions, values, n);
    EACH_STREAM(s, STREAMS) stream_store(steps.value[s], values[s], n);
  }
}

KERNEL(chains)(const ls_lms *lms, uint32_t leaf, const ls_chains *batch) {
  streams_chains run;
  streams_chains_begin(&run, batch);
  if (lms->bytes == 32) take_chains(lms, leaf, &run, 32);
  else take_chains(lms, leaf, &run, 24);
}

/* Takes one chain of STREAMS adjacent keys from SEED to its end. */
STREAMS_INLINE void find_ends(const ls_lms *lms, const uint8_t *seed, uint32_t first,
                              unsigned chain, uint8_t *ends, size_t stride, const unsigned n) {
  const sha256_state initial = sha256_resume(ls_sha256_initial);
  const quad id = quad_load(lms->id);
  stream_value values[STREAMS];
  quad positions[STREAMS];
  EACH_STREAM(s, STREAMS) {
    values[s] = stream_load(seed, n);
    positions[s] = position_words(first + s, chain, LMS_SECRET_STEP);
  }
  for (unsigned steps = 1u << lms->ots.bits; steps; steps--) {
    take_step(initial, id, positions, values, n);
    /* As bytes, so that the step wraps. */
    EACH_STREAM(s, STREAMS) {
      positions[s] = (quad)((quad_bytes)positions[s] + (quad_bytes)position_words(0, 0, 1));
    }
  }
  EACH_STREAM(s, STREAMS) stream_store(ends + s * stride, values[s], n);
}

/* The hashes of the keys' ends. The last end may run over its block. */
typedef struct {
  sha256_state states[STREAMS];
  uint8_t bytes[STREAMS][LS_SHA256_BLOCK + LMS_HASH_MAX];
  size_t held;
} lms_ends;

STREAMS_SHARED void compress_ends(lms_ends *ends) {
  sha256_block blocks[STREAMS];
  EACH_STREAM(s, STREAMS) {
    sha256_load_block(&blocks[s], ends->bytes[s]);
    memcpy(ends->bytes[s], ends->bytes[s] + LS_SHA256_BLOCK, LMS_HASH_MAX);
  }
  streams_interleave(ends->states, blocks);
  ends->held -= LS_SHA256_BLOCK;
}

/* One block is left at most, so the ordinary stream pads it. */
STREAMS_INLINE void finish_ends(const ls_lms *lms, const lms_ends *ends, size_t s, uint8_t *key) {
  uint8_t digest[LS_SHA256_BYTES];
  ls_sha256 hash;
  sha256_suspend(hash.state, ends->states[s]);
  hash.length = LMS_PREFIX_BYTES + (size_t)lms->ots.chains * lms->bytes - ends->held;
  ls_sha256_update(&hash, ends->bytes[s], ends->held);
  ls_sha256_finish(&hash, digest);
  memcpy(key, digest, lms->bytes);
}

KERNEL(keys)(const ls_lms *lms, const uint8_t *seed, uint32_t first, size_t count, uint8_t *keys) {
  for (size_t done = 0; done < count; done += STREAMS, first += STREAMS) {
    lms_ends ends = {.held = LMS_PREFIX_BYTES};
    EACH_STREAM(s, STREAMS) {
      ends.states[s] = sha256_resume(ls_sha256_initial);
      lms_write_prefix(ends.bytes[s], lms, first + s, LMS_D_PBLC);
    }
    for (unsigned chain = 0; chain < lms->ots.chains; chain++) {
      uint8_t *next = (uint8_t *)&ends.bytes + ends.held;
      if (lms->bytes == 32) find_ends(lms, seed, first, chain, next, sizeof *ends.bytes, 32);
      else find_ends(lms, seed, first, chain, next, sizeof *ends.bytes, 24);
      ends.held += lms->bytes;
      if (ends.held >= LS_SHA256_BLOCK) compress_ends(&ends);
    }
    for (size_t s = 0; s < ls_min(STREAMS, count - done); s++) {
      finish_ends(lms, &ends, s, keys + (done + s) * lms->bytes);
    }
  }
}
