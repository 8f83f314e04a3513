/* Computing a subtree in batches, in memory that does not grow with its leaves. */
#ifndef LS_ENGINE_TREEHASH_H
#define LS_ENGINE_TREEHASH_H

#ifndef SUITE_NODE_MAX
#error "include a suite first; see suite.h"
#endif

#include "suite.h"

#ifndef LS_TREEHASH_BATCH_HEIGHT
#define LS_TREEHASH_BATCH_HEIGHT 6
#endif

typedef struct {
  /* Supplies nodes `first` to first + count - 1 of the bottom level, from left to right. */
  void (*supply)(void *context, ls_leaf first, size_t count, uint8_t *nodes);
  /* If not NULL, sees every run of nodes: supplied, joined and the root. */
  void (*observe)(void *context, uint8_t height, ls_leaf first, size_t count, const uint8_t *nodes);
  void *context;
} ls_treehash_hooks;

/* Computes node `index` of height `top` from the nodes of height `bottom` below it. */
static inline void treehash(const suite *s, const ls_tree *tree, const ls_treehash_hooks *hooks,
                            uint8_t bottom, uint8_t top, ls_leaf index, uint8_t *root) {
  const size_t bytes = suite_node_bytes(s);
  const uint8_t batch_height = (uint8_t)ls_min(top - bottom, LS_TREEHASH_BATCH_HEIGHT);
  const uint8_t batch_bits = (uint8_t)(top - bottom - batch_height);
  /* Finished left nodes wait at the front, and the current batch follows them. */
  uint8_t nodes[(LS_MAX_HEIGHT + (1u << LS_TREEHASH_BATCH_HEIGHT)) * SUITE_NODE_MAX];
  uint8_t *run = nodes;
  for (uint32_t batch = 0; batch >> batch_bits == 0; batch++, run += bytes) {
    size_t count = (size_t)1 << batch_height;
    ls_leaf first = (ls_leaf)(((uint32_t)index << batch_bits | batch) << batch_height);
    hooks->supply(hooks->context, first, count, run);
    for (uint8_t height = bottom;; height++) {
      if (hooks->observe) hooks->observe(hooks->context, height, first, count, run);
      if (count > 1) count /= 2;
      else if (height < top && (first & 1)) run -= bytes;
      else break;
      first >>= 1;
      suite_join(s, tree, height, first, run, run, count);
    }
  }
  memcpy(root, nodes, bytes);
}

#endif
