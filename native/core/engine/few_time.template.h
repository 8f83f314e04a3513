/* Few-time trees (HORST, FORS): from revealed secrets to roots, many paths at once.
 *
 * Beyond what suite.h lists for path.template.h, a suite defines
 *   SUITE_PATHS_MAX       the most paths in a batch
 *   suite_join_at(s, tree, height, numbers, parents, children, count)
 *                         as suite_join, but pair i gives the node numbered numbers[i]
 * and for few_time_recover
 *   SUITE_PATH_HEIGHT_MAX
 *   suite_few_time_leaves(s, tree, numbers, values, count)
 *                         replaces the secret of leaf numbers[i] with that leaf
 *
 * Several trees side by side count as one: leaves are numbered across them all. */
#ifndef LS_ENGINE_FEW_TIME_H
#define LS_ENGINE_FEW_TIME_H

#ifndef SUITE_PATHS_MAX
#error "include a suite first; see suite.h"
#endif

#include "leafsign/stream.h"
#include "suite.h"

/* Takes each node and its number one level up from `height`. Siblings lie `stride` bytes apart. */
static inline void few_time_climb(const suite *s, const ls_tree *tree, uint8_t height,
                                  ls_leaf *numbers, uint8_t *nodes, const uint8_t *siblings,
                                  size_t stride, size_t count) {
  const size_t bytes = suite_node_bytes(s);
  uint8_t pairs[SUITE_PATHS_MAX * 2 * SUITE_NODE_MAX];
  for (size_t i = 0; i < count; i++) {
    const size_t is_right = numbers[i] & 1;
    memcpy(pairs + (2 * i + is_right) * bytes, nodes + i * bytes, bytes);
    memcpy(pairs + (2 * i + 1 - is_right) * bytes, siblings + i * stride, bytes);
    numbers[i] >>= 1;
  }
  suite_join_at(s, tree, height, numbers, nodes, pairs, count);
}

#ifdef SUITE_PATH_HEIGHT_MAX
/* Reads `count` openings, each a secret and then `height` siblings, and gives the node that each
 * leads to. `numbers` go in as the leaves' and come out as those nodes'. */
static inline void few_time_recover(const suite *s, const ls_tree *tree, uint8_t height,
                                    ls_leaf *numbers, size_t count, ls_source *signature,
                                    uint8_t *nodes) {
  const size_t bytes = suite_node_bytes(s), stride = (1u + height) * bytes;
  uint8_t openings[SUITE_PATHS_MAX * (1 + SUITE_PATH_HEIGHT_MAX) * SUITE_NODE_MAX];
  for (size_t batch; count; count -= batch, numbers += batch, nodes += batch * bytes) {
    batch = ls_min(count, SUITE_PATHS_MAX);
    ls_source_read(signature, openings, batch * stride);
    for (size_t i = 0; i < batch; i++) memcpy(nodes + i * bytes, openings + i * stride, bytes);
    suite_few_time_leaves(s, tree, numbers, nodes, batch);
#ifdef SUITE_CLIMBS
    if (suite_climb(s, tree, height, numbers, nodes, openings + bytes, stride, batch)) {
      for (size_t i = 0; i < batch; i++) numbers[i] >>= height;
      continue;
    }
#endif
    for (uint8_t level = 0; level < height; level++) {
      few_time_climb(s, tree, level, numbers, nodes, openings + (1u + level) * bytes, stride,
                     batch);
    }
  }
}
#endif

#endif
