/* Building a few-time tree, and picking out the openings of its revealed leaves on the way.
 *
 * Beyond what suite.h lists for treehash.template.h, a suite defines
 *   suite_few_time_secrets(s, tree, seed, first, values, count)
 *                         derives the secrets of a run of leaves; `count` is a power of two that
 *                         divides `first`
 *   suite_few_time_run(s, tree, first, values, count)
 *                         replaces those secrets with their leaves */
#ifndef LS_ENGINE_FEW_TIME_SIGN_H
#define LS_ENGINE_FEW_TIME_SIGN_H

#include "treehash.template.h"

typedef struct {
  const suite *s;
  const ls_tree *tree;
  const uint8_t *seed;
  const ls_leaf *revealed; /* public; may repeat */
  size_t count;
  uint8_t height;    /* of the paths */
  uint8_t *openings; /* for each revealed leaf, its secret and then `height` siblings */
} few_time_signing;

/* Copies into slot `slot` of each opening the entry that it wants, if that is in this run. */
static inline void few_time_pick(const few_time_signing *signing, uint8_t slot, ls_leaf first,
                                 size_t count, const uint8_t *run) {
  const size_t bytes = suite_node_bytes(signing->s);
  for (size_t i = 0; i < signing->count; i++) {
    const ls_leaf leaf = signing->revealed[i];
    const ls_leaf offset = (ls_leaf)((slot ? (leaf >> (slot - 1)) ^ 1 : leaf) - first);
    if (offset >= count) continue;
    memcpy(signing->openings + (i * (1u + signing->height) + slot) * bytes, run + offset * bytes,
           bytes);
  }
}

static inline void few_time_supply(void *context, ls_leaf first, size_t count, uint8_t *nodes) {
  const few_time_signing *signing = (const few_time_signing *)context;
  suite_few_time_secrets(signing->s, signing->tree, signing->seed, first, nodes, count);
  few_time_pick(signing, 0, first, count, nodes);
  suite_few_time_run(signing->s, signing->tree, first, nodes, count);
}

static inline void few_time_observe(void *context, uint8_t height, ls_leaf first, size_t count,
                                    const uint8_t *nodes) {
  const few_time_signing *signing = (const few_time_signing *)context;
  if (height < signing->height) few_time_pick(signing, (uint8_t)(height + 1), first, count, nodes);
}

/* Computes node `index` at the paths' height, and fills the openings of the leaves below it. Calls
 * for different nodes write to different openings, so they may run at once. */
static inline void few_time_build(const few_time_signing *signing, ls_leaf index, uint8_t *node) {
  few_time_signing context = *signing;
  const ls_treehash_hooks hooks = {few_time_supply, few_time_observe, &context};
  treehash(signing->s, signing->tree, &hooks, 0, signing->height, index, node);
}

#endif
