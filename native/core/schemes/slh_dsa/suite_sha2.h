/* SLH-DSA's functions from SHA-2 (FIPS 205, 11.2). F and PRF are always SHA-256; the others are
 * SHA-512 when n is above 16. */
#include "../../engine/suite.h"
#include "../../hash/sha2.h"
#include "../../hash/words.h"
#include "kernels.h"

#define SLH_SUITE LS_SUITE_SLH_DSA_SHA2
#define SLH_NAME(name) ls_slh_dsa_sha2_##name
#define SLH_KERNEL(name) ls_slh_sha2_##name
#define SLH_TWEAK_BYTES SLH_SHA2_TWEAK_BYTES

typedef ls_sha2 slh_stream;
#define slh_update ls_sha2_update
#define slh_finish ls_sha2_finish

/* The streams after the block that holds PK.seed: for F, and for H and T. */
typedef struct {
  ls_sha2 f, h;
} slh_seeded;

static inline void slh_seed_stream(ls_sha2 *stream, uint8_t is_wide, const uint8_t *seed,
                                   size_t n) {
  uint8_t block[LS_SHA512_BLOCK] = {0};
  memcpy(block, seed, n);
  ls_sha2_begin(stream, is_wide);
  ls_sha2_update(stream, block, 2 * ls_sha2_bytes(stream));
}

static inline void slh_seed(slh_seeded *seeded, const uint8_t *seed, size_t n) {
  slh_seed_stream(&seeded->f, 0, seed, n);
  slh_seed_stream(&seeded->h, n > 16, seed, n);
}

/* Fills in the layer, tree and type of a zeroed tweak. */
static inline void slh_address(const slh_seeded *seeded, ls_slh_tweak *tweak, const ls_tree *tree,
                               uint8_t type) {
  tweak->midstate = seeded->f.as.narrow.state;
  tweak->bytes[0] = tree->layer;
  ls_word_store_be64(tweak->bytes + 1, tree->number);
  tweak->bytes[9] = type;
}

/* Starts T, whose input begins with a tweak. */
static inline void slh_begin(const slh_seeded *seeded, slh_stream *stream) { *stream = seeded->h; }

/* F, or else H or T, of `count` messages that each begin with a tweak. */
static inline void slh_batch(const slh_seeded *seeded, uint8_t is_f, uint8_t *digests, size_t n,
                             const uint8_t *messages, size_t bytes, size_t count) {
  const ls_sha2 *prefix = is_f ? &seeded->f : &seeded->h;
  if (count > 1 && !prefix->is_wide) {
    ls_sha256_batch(&prefix->as.narrow, digests, n, messages, bytes, count);
    return;
  }
#ifdef LS_DISPATCH
  /* Only the wide x86 vectors beat one stream of SHA-512 by enough to be worth their code. */
  if (count > 1) {
    ls_sha512_batch(&prefix->as.wide, digests, n, messages, bytes, count);
    return;
  }
#endif
  for (; count--; digests += n, messages += bytes) {
    ls_sha2 stream = *prefix;
    ls_sha2_update(&stream, messages, bytes);
    ls_sha2_finish(&stream, digests, n);
  }
}

static inline void slh_message_begin(slh_stream *stream, size_t n) {
  ls_sha2_begin(stream, n > 16);
}

/* Ends H_msg with MGF1, for at least SLH_DIGEST_MAX bytes. */
static inline void slh_message_finish(slh_stream *stream, const uint8_t *randomiser,
                                      const uint8_t *public_seed, size_t n, uint8_t digest[64]) {
  const size_t bytes = ls_sha2_bytes(stream);
  uint8_t input[2 * SLH_N_MAX + LS_SHA512_BYTES + 4] = {0};
  memcpy(input, randomiser, n);
  memcpy(input + n, public_seed, n);
  ls_sha2_finish(stream, input + 2 * n, bytes);
  for (size_t at = 0; at < SLH_DIGEST_MAX; at += bytes, input[2 * n + bytes + 3]++) {
    slh_message_begin(stream, n);
    ls_sha2_update(stream, input, 2 * n + bytes + 4);
    ls_sha2_finish(stream, digest + at, bytes);
  }
}

/* Starts one of HMAC's two hashes (FIPS 198-1). */
static inline void slh_hmac_begin(slh_stream *stream, const uint8_t *key, size_t n, uint8_t pad) {
  uint8_t block[LS_SHA512_BLOCK];
  memset(block, pad, sizeof block);
  ls_xor(block, key, n);
  slh_message_begin(stream, n);
  ls_sha2_update(stream, block, 2 * ls_sha2_bytes(stream));
  ls_wipe(block, sizeof block);
}

/* PRF_msg, around its other input. */
static inline void slh_randomiser_begin(slh_stream *stream, const uint8_t *key, size_t n) {
  slh_hmac_begin(stream, key, n, 0x36);
}

static inline void slh_randomiser_finish(slh_stream *stream, const uint8_t *key, size_t n,
                                         uint8_t *randomiser) {
  const size_t bytes = ls_sha2_bytes(stream);
  uint8_t inner[LS_SHA512_BYTES];
  ls_sha2_finish(stream, inner, bytes);
  slh_hmac_begin(stream, key, n, 0x5c);
  ls_sha2_update(stream, inner, bytes);
  ls_sha2_finish(stream, randomiser, n);
  ls_wipe(inner, sizeof inner);
}

#include "suite_common.h"

#if defined(LS_DISPATCH) || defined(LS_SLH_OWN_CLIMB)
#define SUITE_CLIMBS

static inline uint8_t suite_climb(const suite *s, const ls_tree *tree, uint8_t height,
                                  const ls_leaf *numbers, uint8_t *nodes, const uint8_t *siblings,
                                  size_t stride, size_t count) {
  ls_slh_climb_kernel *kernel = ls_slh_sha2_climber();
  ls_slh_tweak tweak;
  if (!kernel || s->set.n != 16) return 0;
  slh_tweak(s, &tweak, tree, s->node_type, s->node_key_pair);
  kernel(&tweak, height, numbers, nodes, siblings, stride, count);
  return 1;
}
#endif
