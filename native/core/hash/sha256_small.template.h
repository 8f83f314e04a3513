/* SHA-256's compression function (FIPS 180-4, 6.2.2) for small processors, whose builds ask for
 * size and so are not unrolled. After eight rounds each variable is back in its place, so none
 * moves. */
#ifndef SHA2_NAME
#error "this is a part of sha256.c"
#endif

#define SHA256_ROTATE(x, bits) ((x) >> (bits) | (x) << (32 - (bits)))

/* The nested rotations need no copies where an instruction overwrites its operand. */
#define SHA256_SUM(x, i, j, k)                                                                     \
  SHA256_ROTATE(SHA256_ROTATE(SHA256_ROTATE(x, (k) - (j)) ^ (x), (j) - (i)) ^ (x), i)
#define SHA256_SIGMA(x, i, j, k) (SHA256_ROTATE(SHA256_ROTATE(x, (j) - (i)) ^ (x), i) ^ (x) >> (k))

#define SHA256_ROUND(a, b, c, d, e, f, g, h, i)                                                    \
  h += w[t + i] + ls_sha256_constants[t + i] + ls_choose(e, f, g) + SHA256_SUM(e, 6, 11, 25);      \
  d += h;                                                                                          \
  h += SHA256_SUM(a, 2, 13, 22) + ls_majority(a, b, c)

void ls_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count) {
  uint32_t w[64];
  while (count--) {
    uint32_t *word = w;
    for (; word != w + 16; blocks += 4) *word++ = ls_load_be32(blocks);
    for (; word != w + 64; word++) {
      const uint32_t *old = word - 16;
      *word = old[0] + SHA256_SIGMA(old[1], 7, 18, 3) + old[9] + SHA256_SIGMA(old[14], 17, 19, 10);
    }
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (unsigned t = 0; t < 64; t += 8) {
      SHA256_ROUND(a, b, c, d, e, f, g, h, 0);
      SHA256_ROUND(h, a, b, c, d, e, f, g, 1);
      SHA256_ROUND(g, h, a, b, c, d, e, f, 2);
      SHA256_ROUND(f, g, h, a, b, c, d, e, 3);
      SHA256_ROUND(e, f, g, h, a, b, c, d, 4);
      SHA256_ROUND(d, e, f, g, h, a, b, c, 5);
      SHA256_ROUND(c, d, e, f, g, h, a, b, 6);
      SHA256_ROUND(b, c, d, e, f, g, h, a, 7);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
  }
  LS_WIPE_HASH(w, sizeof w);
}
