/* The SHA-256 kernels of core/backend.h. */
#include "../../core/schemes/lms/parameters.h"
#include "chains.template.h"
#include "messages.template.h"

#define KERNEL(name) void LS_KERNEL(ls_lms_sha256_##name)
#define VALUE_AT (LMS_PREFIX_BYTES + 1)

/* What follows the identifier in a step's input (RFC 8554, 4.3). */
WAYS_INLINE u32x4 position_words(uint32_t leaf, uint32_t chain, uint8_t step) {
  return (u32x4){leaf, chain << 16 | (uint32_t)step << 8, 0, 0};
}

WAYS_INLINE void take_step(sha256_state initial, u32x4 id, const u32x4 *positions,
                           way_value *values, const unsigned n) {
  way_message messages[WAYS];
  sha256_state states[WAYS];
  EACH_WAY(s, WAYS) {
    states[s] = initial;
    messages[s] = (way_message){{id, positions[s]}};
    way_place(&messages[s], VALUE_AT, values[s], n);
  }
  ways_finish((way_form){0, VALUE_AT + n, n, WAYS}, values, states, messages);
}

WAYS_INLINE void take_chains(const ls_lms *lms, uint32_t leaf, ways_chains *run, const unsigned n) {
  const sha256_state initial = sha256_resume(ls_sha256_initial);
  const u32x4 id = u32x4_load(lms->id);
  for (ways_steps steps; ways_chains_next(run, &steps);) {
    way_value values[WAYS];
    u32x4 positions[WAYS];
    EACH_WAY(s, WAYS) {
      positions[s] = position_words(leaf, steps.chain[s], steps.number[s]);
      values[s] = way_load(steps.value[s], n);
    }
    take_step(initial, id, positions, values, n);
    EACH_WAY(s, WAYS) way_store(steps.value[s], values[s], n);
  }
}

KERNEL(chains)(const ls_lms *lms, uint32_t leaf, const ls_chains *batch) {
  ways_chains run;
  ways_chains_begin(&run, batch);
  if (lms->bytes == 32) take_chains(lms, leaf, &run, 32);
  else take_chains(lms, leaf, &run, 24);
}

/* Takes one chain of WAYS adjacent keys from SEED to its end. */
WAYS_INLINE void public_values(const ls_lms *lms, const uint8_t *seed, uint32_t first,
                               unsigned chain, uint8_t *out, size_t stride, const unsigned n) {
  const sha256_state initial = sha256_resume(ls_sha256_initial);
  const u32x4 id = u32x4_load(lms->id);
  way_value values[WAYS];
  u32x4 positions[WAYS];
  EACH_WAY(s, WAYS) {
    values[s] = way_load(seed, n);
    positions[s] = position_words(first + s, chain, LMS_SECRET_STEP);
  }
  for (unsigned steps = 1u << lms->ots.bits; steps; steps--) {
    take_step(initial, id, positions, values, n);
    /* As bytes, so that the step wraps. */
    EACH_WAY(s, WAYS) {
      positions[s] = (u32x4)((u8x16)positions[s] + (u8x16)position_words(0, 0, 1));
    }
  }
  EACH_WAY(s, WAYS) way_store(out + s * stride, values[s], n);
}

/* The hashes of the keys' ends. The last end may run over its block. */
typedef struct {
  sha256_state states[WAYS];
  uint8_t bytes[WAYS][LS_SHA256_BLOCK + LMS_HASH_MAX];
  size_t held;
} lms_ots_key;

WAYS_SHARED void compress_ots_key(lms_ots_key *ots_key) {
  sha256_block blocks[WAYS];
  EACH_WAY(s, WAYS) {
    sha256_load_block(&blocks[s], ots_key->bytes[s]);
    memcpy(ots_key->bytes[s], ots_key->bytes[s] + LS_SHA256_BLOCK, LMS_HASH_MAX);
  }
  ways_interleave(ots_key->states, blocks);
  ots_key->held -= LS_SHA256_BLOCK;
}

/* One block is left at most, so the ordinary hash pads it. */
WAYS_INLINE void finish_ots_key(const ls_lms *lms, const lms_ots_key *ots_key, size_t s,
                                uint8_t *key) {
  uint8_t digest[LS_SHA256_BYTES];
  ls_sha256 hash;
  sha256_suspend(hash.state, ots_key->states[s]);
  hash.length = LMS_PREFIX_BYTES + (size_t)lms->ots.chains * lms->bytes - ots_key->held;
  ls_sha256_update(&hash, ots_key->bytes[s], ots_key->held);
  ls_sha256_finish(&hash, digest);
  memcpy(key, digest, lms->bytes);
}

KERNEL(keys)(const ls_lms *lms, const uint8_t *seed, uint32_t first, size_t count, uint8_t *keys) {
  for (size_t done = 0; done < count; done += WAYS, first += WAYS) {
    lms_ots_key ots_key = {.held = LMS_PREFIX_BYTES};
    EACH_WAY(s, WAYS) {
      ots_key.states[s] = sha256_resume(ls_sha256_initial);
      lms_write_prefix(ots_key.bytes[s], lms, first + s, LMS_D_PBLC);
    }
    for (unsigned chain = 0; chain < lms->ots.chains; chain++) {
      uint8_t *next = (uint8_t *)&ots_key.bytes + ots_key.held;
      if (lms->bytes == 32) public_values(lms, seed, first, chain, next, sizeof *ots_key.bytes, 32);
      else public_values(lms, seed, first, chain, next, sizeof *ots_key.bytes, 24);
      ots_key.held += lms->bytes;
      if (ots_key.held >= LS_SHA256_BLOCK) compress_ots_key(&ots_key);
    }
    for (size_t s = 0; s < ls_min(WAYS, count - done); s++) {
      finish_ots_key(lms, &ots_key, s, keys + (done + s) * lms->bytes);
    }
  }
}
