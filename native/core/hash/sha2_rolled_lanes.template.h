/* The part of sha2_rolled.template.h for vectors, whose lanes are independent hashes. */
#ifndef SHA2_SETTLE
#error "include sha2_rounds.template.h instead"
#endif

#define SHA2_STRIDE (SHA2_BITS == 32 ? 2 : 1)

/* After the schedule come every round's a, and then every round's e. The other variables are older
 * values of those two, and loading them costs less than the spills of keeping them. */
enum { SHA2_A = SHA2_ROUNDS, SHA2_E = 2 * SHA2_ROUNDS + 4 };
#define SHA2_SCHEDULE (3 * SHA2_ROUNDS + 8)

/* Takes the variables `start` through rounds `from` to `to` - 1, and writes their sum with `base`
 * to `out`. Both numbers are even, and `from` is below 16. The block stays as it is. */
SHA2_INLINE void sha2_rounds(sha2_word *out, const sha2_word *base, const sha2_word *start,
                             sha2_word w[SHA2_SCHEDULE], unsigned from, unsigned to) {
  sha2_word a = start[0], e = start[4], b_xor_c = start[1] ^ start[2], *at = w + from, *old = w;
  LS_PRAGMA(unroll)
  for (unsigned i = 0; i < 4; i++) at[SHA2_A + i] = start[3 - i], at[SHA2_E + i] = start[7 - i];
  LS_PRAGMA(nounroll)
  for (unsigned t = from; t < to; t += SHA2_STRIDE, at += SHA2_STRIDE) {
    SHA2_SETTLE(at);
    LS_PRAGMA(unroll)
    for (unsigned i = 0; i < SHA2_STRIDE; i++) {
      sha2_word *as = at + SHA2_A + i, *es = at + SHA2_E + i;
      const sha2_word t1 = sha2_t1(at[i] + SHA2_CONSTANTS[t + i] + es[0], e, es[2], es[1]);
      const sha2_word a_xor_b = a ^ as[2];
      sha2_word sum = t1 + (as[2] ^ (a_xor_b & b_xor_c));
      SHA2_SETTLE(sum);
      es[4] = e = as[0] + t1;
      as[4] = a = sum + SHA2_SUM0(a);
      b_xor_c = a_xor_b;
    }
    /* The schedule fills the time in which the rounds wait for each other. */
    if (old == w + SHA2_ROUNDS - 16) continue;
    SHA2_SETTLE(old);
    LS_PRAGMA(unroll)
    for (unsigned i = 0; i < SHA2_STRIDE; i++) sha2_extend(old++);
  }
  LS_PRAGMA(unroll)
  for (unsigned i = 0; i < 8; i++) out[i] = base[i] + at[i < 4 ? SHA2_A + 3 - i : SHA2_E + 7 - i];
}

#define sha2_compress(state, w) sha2_rounds(state, state, state, w, 0, SHA2_ROUNDS)
