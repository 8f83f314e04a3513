/* Climbing an authentication path. */
#ifndef LS_ENGINE_PATH_H
#define LS_ENGINE_PATH_H

#ifndef SUITE_NODE_MAX
#error "include a suite first; see suite.h"
#endif

#include "leafsign/stream.h"
#include "suite.h"

/* Reads `height` siblings, and replaces leaf number `index` in `node` with the root they imply. */
static inline void path_climb(const suite *s, const ls_tree *tree, ls_leaf index, uint8_t height,
                              ls_source *signature, uint8_t *node) {
  const size_t bytes = suite_node_bytes(s);
  uint8_t pair[2 * SUITE_NODE_MAX];
#ifdef SUITE_CLIMBS
  uint8_t siblings[SUITE_PATH_HEIGHT_MAX * SUITE_NODE_MAX];
  ls_source held = {siblings, (uint32_t)(height * bytes), NULL, 0};
  ls_source_read(signature, siblings, held.left);
  if (suite_climb(s, tree, height, &index, node, siblings, 0, 1)) return;
  signature = &held;
#endif
  for (uint8_t level = 0; level < height; level++) {
    const uint8_t is_right = index & 1;
    index >>= 1;
    memcpy(pair + (is_right ? bytes : 0), node, bytes);
    ls_source_read(signature, pair + (is_right ? 0 : bytes), bytes);
    suite_join(s, tree, level, index, node, pair, 1);
  }
}

#endif
