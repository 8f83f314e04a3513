/* The argument of a whole-chain kernel. */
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

#endif
