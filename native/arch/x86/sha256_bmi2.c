/* One SHA-256 hash without SHA-NI. The rounds use BMI2's rotations, which keep their operand,
 * while the vector units work out the schedule four words at a time (FIPS 180-4, 6.2.2). */
#include "../../core/hash/sha256.h"
#include <immintrin.h>

#define SHA2_BITS 32
#include "../../core/hash/sha2_functions.template.h"

typedef uint32_t u32x4 __attribute__((vector_size(16), aligned(1), may_alias));

/* Sigma 1 of two words that each fill a 64-bit lane twice, so that one shift rotates them. */
static inline __m128i sigma1_of_doubled(__m128i words) {
  return _mm_srli_epi64(words, 17) ^ _mm_srli_epi64(words, 19) ^ _mm_srli_epi32(words, 10);
}

/* The four words after these sixteen. The last two depend on the first two. */
static inline u32x4 extend(__m128i w0, __m128i w1, __m128i w2, __m128i w3) {
  const u32x4 far = (u32x4)_mm_alignr_epi8(w1, w0, 4);
  u32x4 next = (u32x4)w0 + SHA2_SIGMA0(far) + (u32x4)_mm_alignr_epi8(w3, w2, 4);
  next += (u32x4)_mm_shuffle_epi8(sigma1_of_doubled(_mm_shuffle_epi32(w3, 0xfa)),
                                  _mm_set_epi64x(-1, 0x0b0a090803020100));
  next += (u32x4)_mm_shuffle_epi8(sigma1_of_doubled(_mm_shuffle_epi32((__m128i)next, 0x50)),
                                  _mm_set_epi64x(0x0b0a090803020100, -1));
  return next;
}

void LS_KERNEL(ls_sha256_blocks)(uint32_t state[8], const uint8_t *blocks, size_t count) {
  const u32x4 *constants = (const u32x4 *)ls_sha256_constants;
  uint32_t sums[16];
  for (; count--; blocks += 64) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    __m128i w[4];
    LS_UNROLL(4)
    for (unsigned i = 0; i < 4; i++) {
      w[i] = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)blocks + i),
                              _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203));
      ((u32x4 *)sums)[i] = (u32x4)w[i] + constants[i];
    }
    LS_UNROLL(16)
    for (unsigned i = 0; i < 16; i++) {
      /* Loading a word is cheaper than taking it out of a vector. */
      __asm__("" : "+m"(sums));
      LS_UNROLL(4)
      for (unsigned t = 0; t < 4; t++) SHA2_ROUND(uint32_t, sums[4 * (i % 4) + t]);
      if (i >= 12) continue;
      w[i % 4] = (__m128i)extend(w[i % 4], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
      ((u32x4 *)sums)[i % 4] = (u32x4)w[i % 4] + constants[i + 4];
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
  }
  LS_WIPE_HASH(sums, sizeof sums);
}
