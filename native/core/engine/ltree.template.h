/* The L-tree, which compresses chain ends into a leaf: each pass joins neighbours, and carries an
 * odd last node up unchanged (RFC 8391, 4.1.5). This supplies the suite_ots_key calls of suite.h to
 * a suite whose values are as long as its nodes, and which has defined
 *
 *   suite_chain_count(s)
 *   suite_ltree_join(s, key, height, first, parents, children, count)
 *                         as suite_join, within the L-tree of one-time key `key` */
#ifndef LS_ENGINE_LTREE_H
#define LS_ENGINE_LTREE_H

#ifndef suite_chain_count
#error "include a suite first; see suite.h"
#endif

#include "../hash/chains.h"
#include "suite.h"

/* The number of passes over this many chains. */
static inline uint8_t ltree_height(size_t chains) {
  uint8_t height = 0;
  for (chains--; chains; chains >>= 1) height++;
  return height;
}

/* Reduces `count` nodes of `bytes` each, in place, to the first. */
static inline void ltree_reduce(const suite *s, const ls_one_time_key *key, uint8_t *nodes,
                                size_t count, size_t bytes) {
  for (uint8_t height = 0; count > 1; count = (count + 1) / 2) {
    suite_ltree_join(s, key, height++, 0, nodes, nodes, count / 2);
    if (count & 1) memcpy(nodes + count / 2 * bytes, nodes + (count - 1) * bytes, bytes);
  }
}

#ifdef LS_SMALL
/* Joins as early as it can, so that only one node of each height waits. */
typedef struct {
  uint8_t count, depth;
  uint8_t nodes[8 * SUITE_NODE_MAX];
} suite_ots_key;

static inline void suite_ots_key_begin(const suite *s, const ls_one_time_key *key,
                                       suite_ots_key *ots_key) {
  (void)s, (void)key;
  ots_key->count = ots_key->depth = 0;
}

static inline void suite_ots_key_absorb(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, const uint8_t *values,
                                        size_t count) {
  const size_t bytes = suite_node_bytes(s);
  for (; count--; values += bytes, ots_key->count++) {
    memcpy(ots_key->nodes + ots_key->depth++ * bytes, values, bytes);
    uint8_t due = (uint8_t)ls_ltree_joins_due(ots_key->count, suite_chain_count(s));
    for (uint8_t height = 0; due; height++, due >>= 1) {
      if (!(due & 1)) continue;
      uint8_t *pair = ots_key->nodes + (--ots_key->depth - 1u) * bytes;
      suite_ltree_join(s, key, height, (ls_leaf)(ots_key->count >> (height + 1)), pair, pair, 1);
    }
  }
}

static inline void suite_ots_key_finish(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, uint8_t *leaf) {
  (void)key;
  memcpy(leaf, ots_key->nodes, suite_node_bytes(s));
}
#else
/* Gathers all the ends, so that each pass is one batch. */
typedef struct {
  size_t count;
  uint8_t nodes[SUITE_CHAINS_MAX * SUITE_NODE_MAX];
} suite_ots_key;

static inline void suite_ots_key_begin(const suite *s, const ls_one_time_key *key,
                                       suite_ots_key *ots_key) {
  (void)s, (void)key;
  ots_key->count = 0;
}

static inline void suite_ots_key_absorb(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, const uint8_t *values,
                                        size_t count) {
  (void)key;
  memcpy(ots_key->nodes + ots_key->count * suite_node_bytes(s), values,
         count * suite_node_bytes(s));
  ots_key->count += count;
}

static inline void suite_ots_key_finish(const suite *s, const ls_one_time_key *key,
                                        suite_ots_key *ots_key, uint8_t *leaf) {
  ltree_reduce(s, key, ots_key->nodes, ots_key->count, suite_node_bytes(s));
  memcpy(leaf, ots_key->nodes, suite_node_bytes(s));
}
#endif

#endif
