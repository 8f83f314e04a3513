/* The SHA-2 compression function (FIPS 180-4, 6.2.2 and 6.4.2). The includer defines SHA2_BITS, the
 * type sha2_word (a word or a vector of them), SHA2_INLINE, and how far to unroll: SHA2_EACH_ROUND
 * within a pass of sixteen, and SHA2_EACH_PASS. */
#include "sha2_functions.template.h"

/* sha2_compress(state, w) takes the block at the front of SHA2_SCHEDULE words. */
#if defined(__wasm__) && (defined(__OPTIMIZE_SIZE__) || defined(SHA2_IS_VECTOR) || SHA2_BITS == 32)
#include "sha2_rolled.template.h"
#else
#define SHA2_SCHEDULE 16

/* The block is overwritten: it is the schedule's window. */
SHA2_INLINE void sha2_compress(sha2_word state[8], sha2_word w[16]) {
  sha2_word a = state[0], b = state[1], c = state[2], d = state[3];
  sha2_word e = state[4], f = state[5], g = state[6], h = state[7];
  const LS_ROM sha2_constant *constants = SHA2_CONSTANTS;
  SHA2_EACH_PASS
  for (unsigned pass = 0; pass < SHA2_ROUNDS; pass += 16) {
    SHA2_EACH_ROUND
    for (unsigned t = 0; t < 16; t++) {
      if (pass) {
        const sha2_word far = w[(t + 1) & 15], near = w[(t + 14) & 15];
        w[t] += SHA2_SIGMA0(far) + w[(t + 9) & 15] + SHA2_SIGMA1(near);
      }
#ifdef SHA2_IS_VECTOR
      /* A caller's loop should hoist its fixed first rounds, but not a vector for every constant.
       */
      if (pass + t == 8) __asm__ volatile("" : "+r"(constants));
#endif
      SHA2_ROUND(sha2_word, w[t] + constants[pass + t]);
    }
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}
#endif
