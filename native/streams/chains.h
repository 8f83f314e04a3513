/* Shares a batch of chains among the streams, a step at a time, with the values left in memory.
 *
 *   streams_chains run;
 *   streams_steps steps;
 *   streams_chains_begin(&run, batch);
 *   while (streams_chains_next(&run, &steps))
 *     load all of steps.value, take step steps.number of chain steps.chain, and store them;
 *
 * The chains end together: each round takes one step of every chain that has that many left. So one
 * group of steps seldom waits for the one before. A stream with no work repeats its neighbour's. */
#ifndef LS_STREAMS_CHAINS_H
#define LS_STREAMS_CHAINS_H

#include "../core/hash/chains.h"
#include "sha256.h"

typedef struct {
  ls_chains batch;
  unsigned left;                 /* how many steps each chain of this round has left */
  unsigned next;                 /* in `order` */
  uint16_t at_least[257];        /* how many chains have at least this many steps */
  uint16_t order[LS_CHAINS_MAX]; /* longest first */
} streams_chains;

typedef struct {
  uint8_t *value[STREAMS];
  uint32_t chain[STREAMS];
  uint8_t number[STREAMS];
} streams_steps;

/* A counting sort. */
STREAMS_INLINE void streams_chains_begin(streams_chains *run, const ls_chains *batch) {
  uint8_t longest = 0;
  for (size_t item = 0; item < batch->count; item++) {
    const uint8_t length = ls_chain_length(batch, item);
    if (length > longest) longest = length;
  }
  uint16_t *at_least = run->at_least;
  memset(at_least, 0, (longest + 1u) * sizeof *at_least);
  for (size_t item = 0; item < batch->count; item++) at_least[ls_chain_length(batch, item)]++;
  for (unsigned length = longest + 1u, longer = 0; length--;) {
    const unsigned equal = at_least[length];
    at_least[length] = (uint16_t)longer;
    longer += equal;
  }
  for (size_t item = 0; item < batch->count; item++) {
    run->order[at_least[ls_chain_length(batch, item)]++] = (uint16_t)item;
  }
  run->batch = *batch;
  run->left = longest;
  run->next = 0;
}

/* Returns 0 when every chain is at its end. */
STREAMS_INLINE int streams_chains_next(streams_chains *run, streams_steps *steps) {
  if (!run->left) return 0;
  const unsigned round = run->at_least[run->left];
  /* Otherwise the next round cannot fill the group: there is none, or it needs these very values.
   */
  const int runs_on = round >= STREAMS && run->left > 1;
  EACH_STREAM(s, STREAMS) {
    const unsigned item = run->order[run->next];
    steps->value[s] = run->batch.values + item * run->batch.value_bytes;
    steps->chain[s] = run->batch.first + item;
    steps->number[s] = (uint8_t)(run->batch.to[item] - run->left);
    if (run->next + 1 != round) run->next++;
    else if (runs_on || s == STREAMS - 1) run->next = 0, run->left--;
  }
  return 1;
}

#endif
