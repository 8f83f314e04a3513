/* SPHINCS-256 (Bernstein et al., 2015): its parameters and public hashes. The scheme code is the
 * suite alone. */
#ifndef LS_SPHINCS_256_SUITE_H
#define LS_SPHINCS_256_SUITE_H

#include "../../engine/suite.h"
#include "../../hash/blake.h"
#include "../../hash/chacha.h"
#include "../../hash/words.h"

enum {
  NODE = LS_CHACHA_BYTES,
  LAYERS = 12,
  TREE_HEIGHT = 5,
  LTREE_HEIGHT = 7,
  HORST_LAYER = LAYERS, /* in addresses */
  HORST_HEIGHT = 16,
  PATH_HEIGHT = 10, /* a signature holds HORST's whole level at this height */
  TOP_NODES = 1 << (HORST_HEIGHT - PATH_HEIGHT),
  REVEALED = 32,
  INDEX_BYTES = 8,
  INDEX_BITS = LAYERS * TREE_HEIGHT,
  MASKS_BYTES = 2 * HORST_HEIGHT * NODE,
  PUBLIC_KEY_BYTES = MASKS_BYTES + NODE,
  OPENINGS_BYTES = REVEALED * (1 + PATH_HEIGHT) * NODE
};

#define SIGNATURE_BYTES                                                                            \
  (INDEX_BYTES + OPENINGS_BYTES +                                                                  \
   (uint32_t)NODE * (1 + TOP_NODES + LAYERS * (LS_CHACHA_CHAINS + TREE_HEIGHT)))

#define SUITE_NODE_MAX NODE
#define SUITE_VALUE_MAX NODE
#define SUITE_CHAINS_MAX LS_CHACHA_CHAINS
#define suite_node_bytes(s) ((void)(s), (size_t)NODE)
#define suite_value_bytes suite_node_bytes

typedef struct {
  const uint8_t *masks;
} suite;

static inline void suite_ltree_join(const suite *s, const ls_one_time_key *key, uint8_t height,
                                    ls_leaf first, uint8_t *parents, const uint8_t *children,
                                    size_t count) {
  (void)key, (void)first;
  ls_chacha_join(parents, children, count, s->masks + 2 * NODE * height);
}

/* The hypertree's masks follow the L-trees'. HORST starts from the first mask again. */
static inline void suite_join(const suite *s, const ls_tree *tree, uint8_t height, ls_leaf first,
                              uint8_t *parents, const uint8_t *children, size_t count) {
  if (tree->layer != HORST_LAYER) height += LTREE_HEIGHT;
  suite_ltree_join(s, NULL, height, first, parents, children, count);
}

static inline void suite_chains(const suite *s, const ls_one_time_key *key, size_t first,
                                uint8_t *values, const uint8_t *from, const uint8_t *to,
                                size_t count) {
  const ls_chains batch = {values, NODE, count, from, to, (uint32_t)first};
  (void)key;
  ls_chacha_chains(&batch, s->masks);
}

#define suite_chain_count(s) LS_CHACHA_CHAINS
#include "../../engine/ltree.template.h"
#include "../../engine/hypertree.template.h"

static const ls_hypertree hypertree = {LAYERS, TREE_HEIGHT, {4, NODE, LS_CHACHA_CHAINS, 3, 0, 1}};

/* The message follows. */
static inline void begin_digest(ls_blake512 *digest, const uint8_t *randomiser,
                                const uint8_t *public_key) {
  ls_blake512_begin(digest);
  ls_blake512_update(digest, randomiser, NODE);
  ls_blake512_update(digest, public_key, PUBLIC_KEY_BYTES);
}

/* The digest names the HORST leaves to reveal, repeats included. */
static inline void finish_digest(ls_blake512 *digest, ls_leaf revealed[REVEALED]) {
  uint8_t bytes[LS_BLAKE512_BYTES];
  ls_blake512_finish(digest, bytes);
  LS_DECLASSIFY(bytes, sizeof bytes);
  for (size_t i = 0; i < REVEALED; i++) revealed[i] = (ls_leaf)bytes[2 * i + 1] << 8 | bytes[2 * i];
}

/* Joins HORST's top nodes in place, which leaves its root first. */
static inline void join_top_nodes(const suite *s, const ls_tree *horst, uint8_t *nodes) {
  for (uint8_t height = PATH_HEIGHT; height < HORST_HEIGHT; height++) {
    suite_join(s, horst, height, 0, nodes, nodes, (size_t)1 << (HORST_HEIGHT - height - 1));
  }
}

#endif
