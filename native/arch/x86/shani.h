/* The SHA extensions, for kernels/sha256. */
#include <immintrin.h>

#define LS_OWN_SHA256_TURNS
#include "../../kernels/sha256/u32x4.h"

WAYS_INLINE u32x4 u32x4_shuffle(u32x4 from, u8x16 picks) {
  return (u32x4)_mm_shuffle_epi8((__m128i)from, (__m128i)picks);
}

WAYS_INLINE u32x4 sha256_schedule(u32x4 w0, u32x4 w4, u32x4 w8, u32x4 w12) {
  const u32x4 sum = (u32x4)_mm_sha256msg1_epu32((__m128i)w0, (__m128i)w4) +
                    (u32x4)_mm_alignr_epi8((__m128i)w12, (__m128i)w8, 4);
  return (u32x4)_mm_sha256msg2_epu32((__m128i)sum, (__m128i)w12);
}

/* The state's halves are FEBA and HGDC. */
WAYS_INLINE sha256_state sha256_four_rounds(sha256_state state, u32x4 sums) {
  const __m128i feba = (__m128i)state.first, later = _mm_shuffle_epi32((__m128i)sums, 0x0e);
  const __m128i hgdc = _mm_sha256rnds2_epu32((__m128i)state.second, feba, (__m128i)sums);
  return (sha256_state){(u32x4)_mm_sha256rnds2_epu32(feba, hgdc, later), (u32x4)hgdc};
}

/* Four ways do not fit sixteen registers. SHA256MSG2 is microcode on AMD's cores, and what lies
 * between two of them is issued six operations a cycle. These two functions make twelve, where
 * compilers spill their way to about twenty. */
WAYS_INLINE void sha256_rounds_in_turn(sha256_state *state, const u32x4 *words,
                                       const uint32_t *constants) {
  __asm__ volatile("movdqu %[constants], %%xmm0\n\t"
                   "paddd %[words], %%xmm0\n\t"
                   "sha256rnds2 %[feba], %[hgdc]\n\t"
                   "pshufd $0x0e, %%xmm0, %%xmm0\n\t"
                   "sha256rnds2 %[hgdc], %[feba]"
                   : [feba] "+x"(state->first), [hgdc] "+x"(state->second)
                   : [words] "m"(*words), [constants] "m"(*(const uint32_t(*)[4])constants)
                   : "xmm0");
}

WAYS_INLINE u32x4 sha256_schedule_in_turn(const u32x4 older[3], u32x4 newest) {
  u32x4 w12;
  __asm__ volatile("movdqa %[next], %[w12]\n\t"
                   "palignr $4, %[w8], %[next]\n\t"
                   "movdqa %[w0], %%xmm0\n\t"
                   "sha256msg1 %[w4], %%xmm0\n\t"
                   "paddd %%xmm0, %[next]\n\t"
                   "sha256msg2 %[w12], %[next]"
                   : [next] "+x"(newest), [w12] "=&x"(w12)
                   : [w0] "m"(older[0]), [w4] "m"(older[1]), [w8] "m"(older[2])
                   : "xmm0");
  return newest;
}

WAYS_INLINE sha256_state sha256_from_words(u32x4 abcd, u32x4 efgh) {
  return (sha256_state){(u32x4)_mm_shuffle_ps((__m128)efgh, (__m128)abcd, 0x11),
                        (u32x4)_mm_shuffle_ps((__m128)efgh, (__m128)abcd, 0xbb)};
}

WAYS_INLINE u32x4 sha256_abcd(sha256_state state) {
  return (u32x4)_mm_shuffle_ps((__m128)state.first, (__m128)state.second, 0xbb);
}

WAYS_INLINE u32x4 sha256_efgh(sha256_state state) {
  return (u32x4)_mm_shuffle_ps((__m128)state.first, (__m128)state.second, 0x11);
}
