/* Prints the nanoseconds that SHA-NI takes for one block when its pipeline is full: the 64 rounds
 * and the schedule of four independent hashes, with no load, no padding and no feed-forward. */
#include <stdio.h>
#include <time.h>

#define BLOCKS 400000

/* Named registers, so that the compiler has no part in it. Hash n has three, and xmm13 stands in
 * for the older words and the constants. */
#define ROUNDS(a, b, w)                                                                            \
  "movdqa %%xmm" #w ", %%xmm0\n paddd %%xmm13, %%xmm0\n sha256rnds2 %%xmm" #a ", %%xmm" #b "\n"    \
  "pshufd $14, %%xmm0, %%xmm0\n sha256rnds2 %%xmm" #b ", %%xmm" #a "\n"
#define SCHEDULE(a, b, w)                                                                          \
  "movdqa %%xmm13, %%xmm14\n sha256msg1 %%xmm13, %%xmm14\n movdqa %%xmm" #w ", %%xmm15\n"          \
  "palignr $4, %%xmm13, %%xmm" #w "\n paddd %%xmm14, %%xmm" #w "\n sha256msg2 %%xmm15, %%xmm" #w   \
  "\n"
#define BOTH(a, b, w) ROUNDS(a, b, w) SCHEDULE(a, b, w)
#define EACH_HASH(step)                                                                            \
  __asm__ volatile(step(1, 2, 3) step(4, 5, 6) step(7, 8, 9) step(10, 11, 12)::                    \
                       : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",   \
                         "xmm9", "xmm10", "xmm11", "xmm12", "xmm14", "xmm15")

int main(void) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int done = 0; done < BLOCKS; done += 4) {
    for (int i = 0; i < 12; i++) EACH_HASH(BOTH);
    for (int i = 0; i < 4; i++) EACH_HASH(ROUNDS);
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%f\n", ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / BLOCKS);
  return 0;
}
