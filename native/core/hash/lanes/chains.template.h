/* Shares a batch of chains among the lanes, longest first, and refills a lane when its chain ends.
 *
 *   lanes_chains run;
 *   lanes_chains_begin(&run, batch);
 *   for (unsigned steps; (steps = lanes_chains_next(&run));)
 *     take run.value `steps` steps on, starting at step run.step of chain run.chain;
 *
 * Idle lanes hold leftovers, and their results are ignored. */
#ifndef LS_LANES_CHAINS_H
#define LS_LANES_CHAINS_H

#ifndef LANES
#error "include a hash from hash/lanes first"
#endif

#include "../chains.h"

#define LANES_NO_CHAIN 0xffff

typedef struct {
  lanes value[64 / LANE_BYTES];
  lanes chain, step; /* for the kernel to read only */
  const ls_chains *batch;
  uint16_t item[LANES];
  uint8_t left[LANES];
  uint8_t busy;  /* how many lanes hold a chain */
  uint8_t taken; /* the steps last handed out */
#if LANES == 1
  uint16_t waiting;
#else
  /* The waiting chains, as a list for each length. */
  uint16_t longest, head[256], after[LS_CHAINS_MAX];
#endif
} lanes_chains;

LANES_SHARED void lanes_chains_begin(lanes_chains *run, const ls_chains *batch) {
  memset(run, 0, sizeof *run);
  run->batch = batch;
  for (unsigned lane = 0; lane < LANES; lane++) run->item[lane] = LANES_NO_CHAIN;
#if LANES > 1
  /* Lists hold item + 1, so that zero ends them. */
  for (size_t item = batch->count; item--;) {
    const uint8_t length = ls_chain_length(batch, item);
    run->after[item] = run->head[length];
    run->head[length] = (uint16_t)(item + 1);
    if (length > run->longest) run->longest = length;
  }
#endif
}

LANES_INLINE uint16_t lanes_chains_take(lanes_chains *run) {
#if LANES == 1
  while (run->waiting < run->batch->count) {
    if (ls_chain_length(run->batch, run->waiting++)) return run->waiting - 1;
  }
#else
  for (; run->longest; run->longest--) {
    const uint16_t head = run->head[run->longest];
    if (!head) continue;
    run->head[run->longest] = run->after[head - 1];
    return head - 1;
  }
#endif
  return LANES_NO_CHAIN;
}

/* Stores the lane's finished value, if it has one, and gives it the next chain, if there is one. */
LANES_INLINE void lanes_chains_refill(lanes_chains *run, unsigned lane) {
  const ls_chains *batch = run->batch;
  const size_t bytes = batch->value_bytes, words = bytes / LANE_BYTES;
  uint16_t item = run->item[lane];
  if (item != LANES_NO_CHAIN) {
    uint8_t *value = batch->values + item * bytes;
    for (size_t i = 0; i < words; i++)
      lane_store(value + i * LANE_BYTES, LANE(run->value[i], lane));
    run->busy--;
  }
  run->item[lane] = item = lanes_chains_take(run);
  run->left[lane] = 255;
  if (item == LANES_NO_CHAIN) return;
  const uint8_t *value = batch->values + item * bytes;
  for (size_t i = 0; i < words; i++) LANE(run->value[i], lane) = lane_load(value + i * LANE_BYTES);
  LANE(run->chain, lane) = batch->first + item;
  LANE(run->step, lane) = batch->from[item];
  run->left[lane] = ls_chain_length(batch, item);
  run->busy++;
}

/* Returns how many steps every lane should now take, or 0 when all the values are stored. */
LANES_SHARED unsigned lanes_chains_next(lanes_chains *run) {
  const uint8_t taken = run->taken;
  uint8_t steps = 255;
  run->step += taken;
  for (unsigned lane = 0; lane < LANES; lane++) {
    if ((run->left[lane] -= taken) == 0) lanes_chains_refill(run, lane);
    if (run->left[lane] < steps) steps = run->left[lane];
  }
  if (run->busy) return run->taken = steps;
  LS_WIPE_HASH(run->value, run->batch->value_bytes * LANES);
  return 0;
}

#endif
