/* Prints the nanoseconds that SHA-NI takes for one block, schedule included, in the best of several
 * ways to keep independent hashes in flight. No message is put together or padded. */
#include "../../native/x86/streams_shani.h"

#include "../../native/streams/sha256.h"
#include "sha256_constants.h"
#include <stdio.h>
#include <time.h>

#define BLOCKS 240000

static volatile quad unknown;

/* With `is_ours` these are the kernels' rounds. Otherwise the compiler lays them out. */
STREAMS_INLINE double time_streams(unsigned count, int is_ours) {
  sha256_state states[STREAMS];
  sha256_block blocks[STREAMS];
  struct timespec start, end;
  EACH_STREAM(s, count) {
    states[s] = (sha256_state){unknown, unknown};
    LS_UNROLL(4) for (int i = 0; i < BLOCK_QUADS; i++) blocks[s].quads[i] = unknown;
  }
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (unsigned done = 0; done < BLOCKS; done += count) {
    if (is_ours) {
      /* The blocks might have changed, so nothing can be taken out of the loop. */
      __asm__ volatile("" : "+m"(blocks));
      streams_compress(states, blocks, count);
      continue;
    }
    LS_UNROLL(16)
    for (int i = 0; i < 16; i++) {
      EACH_STREAM(s, count) {
        quad *w = blocks[s].quads;
        if (i >= 4)
          w[i % 4] = sha256_schedule(w[i % 4], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
        states[s] =
            sha256_four_rounds(states[s], w[i % 4] + quad_read(ls_sha256_constants + 4 * i));
      }
    }
  }
  EACH_STREAM(s, count) unknown = states[s].first;
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / BLOCKS;
}

STREAMS_TARGET int main(void) {
  const double times[] = {time_streams(2, 0), time_streams(4, 0), time_streams(STREAMS, 1)};
  double best = times[0];
  for (int i = 1; i < 3; i++) best = times[i] < best ? times[i] : best;
  printf("%f\n", best);
  return 0;
}
