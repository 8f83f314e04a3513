/* Shares a batch of chains among the ways, a step at a time, with the values left in memory.
 *
 *   ways_chains run;
 *   ways_steps steps;
 *   ways_chains_begin(&run, batch);
 *   while (ways_chains_next(&run, &steps))
 *     load all of steps.value, take step steps.number of chain steps.chain, and store them;
 *
 * The chains end together: each round takes one step of every chain that has that many left. So one
 * group of steps seldom waits for the one before. A way with no work repeats its neighbour's. */
#ifndef LS_WAYS_CHAINS_H
#define LS_WAYS_CHAINS_H

#include "../../core/hash/chains.h"
#include "ways.template.h"

typedef struct {
  ls_chains batch;
  unsigned left;                 /* how many steps each chain of this round has left */
  unsigned next;                 /* in `order` */
  uint16_t at_least[257];        /* how many chains have at least this many steps */
  uint16_t order[LS_CHAINS_MAX]; /* longest first */
} ways_chains;

typedef struct {
  uint8_t *value[WAYS];
  uint32_t chain[WAYS];
  uint8_t number[WAYS];
} ways_steps;

WAYS_INLINE void ways_chains_begin(ways_chains *run, const ls_chains *batch) {
  run->batch = *batch;
  run->left = ls_sort_chains(batch->from, batch->to, batch->count, run->order, run->at_least);
  run->next = 0;
}

/* Returns 0 when every chain is at its end. */
WAYS_INLINE int ways_chains_next(ways_chains *run, ways_steps *steps) {
  if (!run->left) return 0;
  const unsigned round = run->at_least[run->left];
  /* Otherwise the next round cannot fill the group: there is none, or it needs these very values.
   */
  const int runs_on = round >= WAYS && run->left > 1;
  EACH_WAY(s, WAYS) {
    const unsigned item = run->order[run->next];
    steps->value[s] = run->batch.values + item * run->batch.value_bytes;
    steps->chain[s] = run->batch.first + item;
    steps->number[s] = (uint8_t)(run->batch.to[item] - run->left);
    if (run->next + 1 != round) run->next++;
    else if (runs_on || s == WAYS - 1) run->next = 0, run->left--;
  }
  return 1;
}

#endif
