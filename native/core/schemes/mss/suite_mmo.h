/* The suite of Rohde et al.: MMO for nodes, MDC-2 for the message, and the hash-based generator. */
#ifndef LS_MSS_SUITE_MMO_H
#define LS_MSS_SUITE_MMO_H

#include "parameters.h"

#define MSS_NAME(name) ls_mss_mmo_##name
#define MSS_SUITE LS_SUITE_MSS_MMO
#define MSS_INDEX_BYTES 2
#define SUITE_NODE_MAX 16

#define mss_digest_absorb ls_mdc2_absorb
#define suite_seed_run ls_hashgen_run
#define suite_seed_skip ls_hashgen_skip

static inline uint8_t mss_is_valid(const suite *s) {
  return s->number == MSS_SUITE && s->node_bytes == 16 && mss_tree_is_valid(s, 16);
}

static inline size_t suite_node_bytes(const suite *s) {
  (void)s;
  return 16;
}

static inline uint8_t mss_digest_bytes(const suite *s) {
  (void)s;
  return 32;
}

static inline void mss_digest_initial(uint8_t chain[32]) {
  memset(chain, 0x52, 16);
  memset(chain + 16, 0x25, 16);
}

static inline void suite_join(const suite *s, const ls_tree *tree, uint8_t height, ls_leaf first,
                              uint8_t *parents, const uint8_t *children, size_t count) {
  (void)s, (void)tree, (void)height, (void)first;
  for (; count--; parents += 16, children += 32) {
    uint8_t chain[16] = {0};
    ls_mmo_absorb(chain, children, 2);
    memcpy(parents, chain, 16);
  }
}

static inline void suite_ots_key_begin(const suite *s, const ls_one_time_key *key,
                                       suite_ots_key *ots_key) {
  (void)s, (void)key;
  memset(ots_key->chain, 0, 16);
}

static inline void suite_ots_key_absorb(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, const uint8_t *values,
                                        size_t count) {
  (void)s, (void)key;
  ls_mmo_absorb(ots_key->chain, values, count);
}

static inline void mss_leaves(const suite *s, const ls_winternitz *ots, uint8_t *leaves,
                              const uint8_t *seeds, size_t count) {
  (void)s;
  ls_mmo_leaves(leaves, seeds, count, (uint8_t)ots->chains, ls_winternitz_top(ots));
}

#include "suite_common.template.h"

#endif
