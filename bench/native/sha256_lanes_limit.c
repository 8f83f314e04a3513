/* For CPUs without SHA-NI: prints the nanoseconds that one block takes, schedule included, when
 * every lane of the widest vector holds a hash. No message is put together or padded. */
#ifdef __AVX512BW__
#include "../../native/x86/lanes_avx512.h"
#else
#include "../../native/x86/lanes_avx2.h"
#endif

#include "../../native/lanes/sha256.h"
#include "sha256_constants.h"
#include <stdio.h>
#include <time.h>

#define BLOCKS 240000

static volatile lanes unknown;

LANES_TARGET static double time_lanes(void) {
  lanes state[8], block[16];
  struct timespec start, end;
  for (int i = 0; i < 8; i++) state[i] = unknown;
  for (int i = 0; i < 16; i++) block[i] = unknown;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (unsigned done = 0; done < BLOCKS; done += LANES) {
    /* The block might have changed, so nothing can be taken out of the loop. */
    __asm__ volatile("" : "+m"(block));
    lanes_sha2(state, block);
  }
  for (int i = 0; i < 8; i++) unknown = state[i];
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / BLOCKS;
}

int main(void) {
  /* The first pass wakes the wide vector units. */
  time_lanes();
  printf("%f\n", time_lanes());
  return 0;
}
