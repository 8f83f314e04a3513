/* The hypertree of SLH-DSA, SPHINCS-256 and XMSS^MT: layers of equal trees, in which a leaf signs
 * the root below it. Layer 0 is at the bottom. Each layer of a signature is a one-time signature
 * and then a path. */
#ifndef LS_ENGINE_HYPERTREE_H
#define LS_ENGINE_HYPERTREE_H

#include "path.template.h"
#include "winternitz.template.h"

typedef struct {
  uint8_t layers, height; /* the height is one tree's */
  ls_winternitz ots;
} ls_hypertree;

/* One leaf of one tree. */
typedef struct {
  ls_tree tree;
  ls_leaf leaf;
} ls_hypertree_position;

/* The leaf of layer 0 that has this index across all its trees. */
static inline ls_hypertree_position hypertree_leaf_at(const ls_hypertree *shape, uint64_t index) {
  const ls_hypertree_position at = {{0, index >> shape->height},
                                    (ls_leaf)index & ls_low_bits(shape->height)};
  return at;
}

/* Moves to the leaf that signs this tree. */
static inline void hypertree_ascend(const ls_hypertree *shape, ls_hypertree_position *at) {
  at->leaf = (ls_leaf)at->tree.number & ls_low_bits(shape->height);
  at->tree.number >>= shape->height;
  at->tree.layer++;
}

/* Replaces `node`, which the leaf `at` of layer 0 signed, with the root that the signature gives.
 */
static inline void hypertree_recover(const suite *s, const ls_hypertree *shape,
                                     ls_hypertree_position at, ls_source *signature,
                                     uint8_t *node) {
  for (; at.tree.layer < shape->layers; hypertree_ascend(shape, &at)) {
    const ls_one_time_key key = {&at.tree, at.leaf};
    winternitz_recover(s, &shape->ots, &key, node, signature, node);
    path_climb(s, &at.tree, at.leaf, shape->height, signature, node);
  }
}

#endif
