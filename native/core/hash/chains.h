/* What the kernels that run whole chains share. */
#ifndef LS_HASH_CHAINS_H
#define LS_HASH_CHAINS_H

#include "../support/bytes.h"

/* The most chains in one batch. */
#define LS_CHAINS_MAX 512

/* Value i goes, in place, from step from[i] to step to[i]. The steps are public. */
typedef struct {
  uint8_t *values;
  size_t value_bytes; /* a whole number of the hash's words, at most 64 */
  size_t count;
  const uint8_t *from, *to;
  uint32_t first; /* the number of the first chain */
} ls_chains;

static inline uint8_t ls_chain_length(const ls_chains *batch, size_t item) {
  return (uint8_t)(batch->to[item] - batch->from[item]);
}

/* Lists the items in `order` from long to short, and gives the longest length. Up to that,
 * at_least[n] becomes the number of items with n steps or more. `from` is NULL for zeros. */
static inline uint8_t ls_sort_chains(const uint8_t *from, const uint8_t *to, size_t count,
                                     uint16_t *order, uint16_t *at_least) {
  uint8_t lengths[LS_CHAINS_MAX], longest = 0;
  for (size_t i = 0; i < count; i++) {
    lengths[i] = (uint8_t)(to[i] - (from ? from[i] : 0));
    if (lengths[i] > longest) longest = lengths[i];
  }
  memset(at_least, 0, (longest + 1u) * sizeof *at_least);
  for (size_t i = 0; i < count; i++) at_least[lengths[i]]++;
  for (unsigned length = longest + 1u, longer = 0; length--;) {
    const unsigned equal = at_least[length];
    at_least[length] = (uint16_t)longer;
    longer += equal;
  }
  for (size_t i = 0; i < count; i++) order[at_least[lengths[i]]++] = (uint16_t)i;
  return longest;
}

/* An L-tree (RFC 8391, 4.1.5) that takes each chain as it is finished keeps one node of each height
 * waiting. These are the heights, as bits, at which one is joined after this chain. */
static inline unsigned ls_ltree_joins_due(unsigned chain, unsigned chains) {
  return chain + 1 < chains ? chain & ~(chain + 1) : chain;
}

#endif
