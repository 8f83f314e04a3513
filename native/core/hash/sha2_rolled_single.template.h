/* The part of sha2_rolled.template.h for one hash. */
#ifndef SHA2_SETTLE
#error "include sha2_rounds.template.h instead"
#endif

/* SHA2_ROUND, where one round's a ^ b is the next one's b ^ c. */
#define SHA2_SHORT_ROUND(sum)                                                                      \
  do {                                                                                             \
    const sha2_word t1 = sha2_t1((sum) + h, e, f, g);                                              \
    const sha2_word a_xor_b = a ^ b, t2 = SHA2_SUM0(a) + (b ^ (a_xor_b & b_xor_c));                \
    b_xor_c = a_xor_b;                                                                             \
    h = g, g = f, f = e, e = d + t1;                                                               \
    d = c, c = b, b = a, a = t1 + t2;                                                              \
  } while (0)

#if SHA2_BITS == 32
#define SHA2_SCHEDULE 16

/* The four words after these sixteen. The last two need the first two. */
static inline __attribute__((always_inline)) sha2_u32x4
sha256_extend(sha2_u32x4 w0, sha2_u32x4 w4, sha2_u32x4 w8, sha2_u32x4 w12) {
  const sha2_u32x4 zero = {0}, w1 = __builtin_shufflevector(w0, w4, 1, 2, 3, 4);
  const sha2_u32x4 w9 = __builtin_shufflevector(w8, w12, 1, 2, 3, 4);
  const sha2_u32x4 w14 = __builtin_shufflevector(w12, zero, 2, 3, 4, 5);
  const sha2_u32x4 next = w0 + w9 + SHA2_SIGMA0(w1) + SHA2_SIGMA1(w14);
  const sha2_u32x4 w16 = __builtin_shufflevector(zero, next, 2, 3, 4, 5);
  return next + SHA2_SIGMA1(w16);
}
#else
#define SHA2_SCHEDULE SHA2_ROUNDS
#endif

SHA2_INLINE void sha2_compress(sha2_word state[8], sha2_word w[SHA2_SCHEDULE]) {
  sha2_word a = state[0], b = state[1], c = state[2], d = state[3];
  sha2_word e = state[4], f = state[5], g = state[6], h = state[7], b_xor_c = b ^ c;
#if SHA2_BITS == 32
  /* The vector units work the schedule out while the integer units do the rounds. */
  sha2_u32x4 w0 = SHA2_FOUR(w), w4 = SHA2_FOUR(w + 4), w8 = SHA2_FOUR(w + 8),
             w12 = SHA2_FOUR(w + 12);
  LS_PRAGMA(nounroll)
  for (unsigned t = 0; t < SHA2_ROUNDS; t += 4) {
    const sha2_u32x4 sums = w0 + SHA2_FOUR(SHA2_CONSTANTS + t);
    LS_PRAGMA(unroll)
    for (unsigned i = 0; i < 4; i++) SHA2_SHORT_ROUND(sums[i]);
    const sha2_u32x4 next = t < SHA2_ROUNDS - 16 ? sha256_extend(w0, w4, w8, w12) : w0;
    w0 = w4, w4 = w8, w8 = w12, w12 = next;
  }
#else
  LS_PRAGMA(nounroll)
  for (unsigned t = 0; t < SHA2_ROUNDS; t++) {
    if (t >= 16) sha2_extend(w + t - 16);
    SHA2_SHORT_ROUND(w[t] + SHA2_CONSTANTS[t]);
  }
#endif
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}
