/* LMS as a suite of the engine, for the hash included before this. */
#ifndef LMS_SUITE
#error "include hash_sha256.h or hash_shake.h first"
#endif

#include "../../engine/suite.h"

#define SUITE_NODE_MAX LMS_HASH_MAX
#define SUITE_VALUE_MAX LMS_HASH_MAX
#define SUITE_CHAINS_MAX LMS_CHAINS_MAX

typedef ls_lms suite;
typedef lms_hash suite_ots_key;

static inline size_t suite_node_bytes(const suite *s) { return s->bytes; }
static inline size_t suite_value_bytes(const suite *s) { return s->bytes; }

static void lms_hash_begin(lms_hash *hash, const suite *s, uint32_t number, uint16_t domain) {
  uint8_t prefix[LMS_PREFIX_BYTES];
  lms_write_prefix(prefix, s, number, domain);
  lms_hash_init(hash);
  lms_hash_update(hash, prefix, sizeof prefix);
}

/* One step of a chain, or the derivation of a secret. It gives `bytes` bytes. */
static inline void lms_step(const suite *s, uint32_t leaf, uint16_t chain, uint8_t step,
                            const uint8_t *value, uint8_t *out, uint8_t bytes) {
  lms_hash hash;
  lms_hash_begin(&hash, s, leaf, chain);
  lms_hash_update(&hash, &step, 1);
  lms_hash_update(&hash, value, s->bytes);
  lms_hash_finish(&hash, out, bytes);
}

/* Hashes a node of `height`, from its children or its one-time key (RFC 8554, 5.3). */
static void lms_node(const suite *s, uint8_t height, uint32_t number, const uint8_t *content,
                     uint8_t *node) {
  lms_hash hash;
  lms_hash_begin(&hash, s, ((uint32_t)1 << (s->height - height)) + number,
                 height ? LMS_D_INTR : LMS_D_LEAF);
  lms_hash_update(&hash, content, height ? 2 * s->bytes : s->bytes);
  lms_hash_finish(&hash, node, s->bytes);
}

static inline void suite_join(const suite *s, const ls_tree *tree, uint8_t height, ls_leaf first,
                              uint8_t *parents, const uint8_t *children, size_t count) {
  (void)tree;
  for (size_t i = 0; i < count; i++) {
    lms_node(s, height + 1, (uint32_t)(first + i), children + 2 * i * s->bytes,
             parents + i * s->bytes);
  }
}

static inline void suite_chains(const suite *s, const ls_one_time_key *key, size_t first,
                                uint8_t *values, const uint8_t *from, const uint8_t *to,
                                size_t count) {
  const ls_chains batch = {values, s->bytes, count, from, to, (uint32_t)first};
  LMS_NAME(chains)(s, key->leaf, &batch);
}

static inline void suite_ots_key_begin(const suite *s, const ls_one_time_key *key,
                                       suite_ots_key *ots_key) {
  lms_hash_begin(ots_key, s, key->leaf, LMS_D_PBLC);
}

static inline void suite_ots_key_absorb(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, const uint8_t *values,
                                        size_t count) {
  (void)key;
  lms_hash_update(ots_key, values, count * s->bytes);
}

static inline void suite_ots_key_finish(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, uint8_t *leaf) {
  lms_hash_finish(ots_key, leaf, s->bytes);
  lms_node(s, 0, key->leaf, leaf, leaf);
}
