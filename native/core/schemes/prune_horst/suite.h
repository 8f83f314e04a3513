/* PRUNE-HORST (Aumasson and Endignoux): the instances, the hashes and the choice of subset.
 * A scheme code is the suite, log T (17, 18 or 19), and 1 for Octopus or else 0. */
#ifndef LS_PRUNE_HORST_SUITE_H
#define LS_PRUNE_HORST_SUITE_H

#include "../../engine/suite.h"
#include "../../hash/haraka.h"
#include "../../hash/sha256.h"

#define NODE LS_HARAKA_BYTES
#define SUITE_NODE_MAX NODE
#define SUITE_PATHS_MAX 64

typedef struct {
  uint8_t height;      /* log T */
  uint8_t path_height; /* log T - log C for the plain form, whose key is the C nodes there */
  uint8_t revealed;    /* K */
  uint8_t is_octopus;
} suite;

/* Table 2.1. Returns 0 for any other code. */
static inline uint8_t read_scheme(suite *s, const uint8_t *scheme) {
  static const suite instances[] = {{17, 11, 54, 0}, {18, 11, 62, 0}, {19, 12, 64, 0}};
  const uint8_t is_known = scheme[1] >= 17 && scheme[1] <= 19 && scheme[2] <= 1;
  *s = instances[is_known ? scheme[1] - 17 : 0];
  s->is_octopus = scheme[2];
  return is_known;
}

/* The height of the nodes that make up the public key. */
static inline uint8_t key_height(const suite *s) {
  return s->is_octopus ? s->height : s->path_height;
}

static inline size_t key_bytes(const suite *s) {
  return (size_t)NODE << (s->height - key_height(s));
}

/* Exact for the plain form, and an upper bound for Octopus. */
static inline uint32_t signature_bytes(const suite *s) {
  return NODE * (1 + (uint32_t)s->revealed * (1u + key_height(s)));
}

#define suite_node_bytes(s) ((void)(s), (size_t)NODE)

static inline void suite_join(const suite *s, const ls_tree *tree, uint8_t height, ls_leaf first,
                              uint8_t *parents, const uint8_t *children, size_t count) {
  (void)s, (void)tree, (void)height, (void)first;
  ls_haraka512(parents, children, count);
}

static inline void suite_join_at(const suite *s, const ls_tree *tree, uint8_t height,
                                 const ls_leaf *numbers, uint8_t *parents, const uint8_t *children,
                                 size_t count) {
  (void)numbers;
  suite_join(s, tree, height, 0, parents, children, count);
}

/* Section 2.4, from the signature's seed and then the message's digest. The text reads the
 * keystream as big-endian words, but the authors' known answers need little-endian. */
static inline void choose_subset(const suite *s, const uint8_t seed_and_digest[2 * NODE],
                                 ls_leaf subset[SUITE_PATHS_MAX]) {
  enum { BLOCKS = 16, BUCKETS = 1024 };
  ls_aes256_schedule schedule;
  uint8_t keystream[16 * BLOCKS], count = 0;
  /* Nearly every candidate is the first in its bucket, and so needs no search for a repeat. */
  uint8_t is_taken[BUCKETS] = {0};
  ls_haraka512(keystream, seed_and_digest, 1);
  ls_aes256_expand(&schedule, keystream);
  for (uint32_t drawn = 0; count < s->revealed; drawn++) {
    if (drawn % (4 * BLOCKS) == 0) ls_aes256_ctr(keystream, &schedule, drawn / 4, BLOCKS);
    const ls_leaf leaf =
        ls_load_le32(keystream + drawn % (4 * BLOCKS) * 4) & ls_low_bits(s->height);
    uint8_t at = is_taken[leaf % BUCKETS] ? 0 : count;
    while (at < count && subset[at] != leaf) at++;
    if (at == count) subset[count++] = leaf;
    is_taken[leaf % BUCKETS] = 1;
  }
}

#endif
