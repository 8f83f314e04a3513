/* The form of sha2_rounds.template.h for WebAssembly: short loops. The engines' compilers spill so
 * much in unrolled rounds that these are faster, as well as smaller. */
#ifndef SHA2_ROUNDS
#error "include sha2_rounds.template.h instead"
#endif

typedef uint32_t sha2_u32x4 __attribute__((vector_size(16), aligned(4), may_alias));
#define SHA2_FOUR(words) (*(const sha2_u32x4 *)(words))

/* Hides how a value was made. The compiler would reorder sums so that every term waits for the last
 * round, and compute an address for every access. */
#define SHA2_SETTLE(variable) __asm__("" : "+r"(variable))

/* Works out the word that is sixteen places after `old`. */
static inline __attribute__((always_inline)) void sha2_extend(sha2_word *old) {
  old[16] = old[0] + old[9] + SHA2_SIGMA0(old[1]) + SHA2_SIGMA1(old[14]);
}

/* T1 of FIPS 180-4, from the terms that are known a round earlier. */
static inline __attribute__((always_inline)) sha2_word sha2_t1(sha2_word early, sha2_word e,
                                                               sha2_word f, sha2_word g) {
  SHA2_SETTLE(early);
  early += ls_choose(e, f, g);
  SHA2_SETTLE(early);
  early += SHA2_SUM1(e);
  SHA2_SETTLE(early);
  return early;
}

#ifdef SHA2_IS_VECTOR
#include "sha2_rolled_lanes.template.h"
#else
#include "sha2_rolled_single.template.h"
#endif
