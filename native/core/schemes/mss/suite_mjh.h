/* The suite of Eisenbarth et al., section 4.1: MJH, cut to the node size, and the leakage-resilient
 * generator. */
#ifndef LS_MSS_SUITE_MJH_H
#define LS_MSS_SUITE_MJH_H

#include "parameters.h"

#define MSS_NAME(name) ls_mss_mjh_##name
#define MSS_SUITE LS_SUITE_MSS_MJH
#define MSS_INDEX_BYTES 4
#define SUITE_NODE_MAX 32

#define mss_digest_absorb ls_mjh_absorb
#define suite_seed_run ls_lrg_run
#define suite_seed_skip ls_lrg_skip

static inline uint8_t mss_is_valid(const suite *s) {
  return s->number == MSS_SUITE && (s->node_bytes == 32 || s->node_bytes == 20) &&
         mss_tree_is_valid(s, 20);
}

static inline size_t suite_node_bytes(const suite *s) { return s->node_bytes; }

static inline uint8_t mss_digest_bytes(const suite *s) { return s->node_bytes; }

static inline void mjh_begin(uint8_t chain[32], uint8_t domain) {
  memset(chain, 0, 32);
  chain[31] = domain;
}

static inline void mss_digest_initial(uint8_t chain[32]) { mjh_begin(chain, LS_MJH_MESSAGE); }

static inline void suite_join(const suite *s, const ls_tree *tree, uint8_t height, ls_leaf first,
                              uint8_t *parents, const uint8_t *children, size_t count) {
  const size_t bytes = s->node_bytes;
  uint8_t padded[48] = {0}, chain[32];
  (void)tree, (void)height, (void)first;
  for (; count--; parents += bytes, children += 2 * bytes) {
    mjh_begin(chain, LS_MJH_PARENT);
    if (bytes == 32) {
      ls_mjh_absorb(chain, children, 4);
      memcpy(parents, chain, 32);
    } else {
      memcpy(padded, children, 40);
      ls_mjh_absorb(chain, padded, 3);
      memcpy(parents, chain, 20);
    }
  }
}

static inline void suite_ots_key_begin(const suite *s, const ls_one_time_key *key,
                                       suite_ots_key *ots_key) {
  (void)s, (void)key;
  mjh_begin(ots_key->chain, LS_MJH_LEAF);
}

static inline void suite_ots_key_absorb(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, const uint8_t *values,
                                        size_t count) {
  (void)s, (void)key;
  ls_mjh_absorb(ots_key->chain, values, count);
}

/* The kernel's leaves have 32 bytes; the buffer has room for that, and they are packed in place. */
static inline void mss_leaves(const suite *s, const ls_winternitz *ots, uint8_t *leaves,
                              const uint8_t *seeds, size_t count) {
  ls_mjh_leaves(leaves, seeds, count, (uint8_t)ots->chains, ls_winternitz_top(ots));
  if (s->node_bytes == 32) return;
  for (size_t i = 1; i < count; i++) memmove(leaves + 20 * i, leaves + 32 * i, 20);
}

#include "suite_common.template.h"

#endif
