/* The SHA extensions for streams/sha256.h. */
#ifndef LS_X86_STREAMS_SHANI_H
#define LS_X86_STREAMS_SHANI_H

#include <immintrin.h>

#define STREAMS_TARGET __attribute__((target("sha,sse4.1")))
#define STREAMS_NAME(name) name##_shani
#define STREAMS_OWN_TURNS
#include "../streams/quad.h"

STREAMS_INLINE quad quad_shuffle(quad from, quad_bytes picks) {
  return (quad)_mm_shuffle_epi8((__m128i)from, (__m128i)picks);
}

STREAMS_INLINE quad sha256_schedule(quad w0, quad w4, quad w8, quad w12) {
  const quad sum = (quad)_mm_sha256msg1_epu32((__m128i)w0, (__m128i)w4) +
                   (quad)_mm_alignr_epi8((__m128i)w12, (__m128i)w8, 4);
  return (quad)_mm_sha256msg2_epu32((__m128i)sum, (__m128i)w12);
}

/* The state's halves are FEBA and HGDC. */
STREAMS_INLINE sha256_state sha256_four_rounds(sha256_state state, quad sums) {
  const __m128i feba = (__m128i)state.first, later = _mm_shuffle_epi32((__m128i)sums, 0x0e);
  const __m128i hgdc = _mm_sha256rnds2_epu32((__m128i)state.second, feba, (__m128i)sums);
  return (sha256_state){(quad)_mm_sha256rnds2_epu32(feba, hgdc, later), (quad)hgdc};
}

/* Four streams do not fit sixteen registers. SHA256MSG2 is microcode on AMD's cores, and what lies
 * between two of them is issued six operations a cycle. These two functions make twelve, where
 * compilers spill their way to about twenty. */
STREAMS_INLINE void sha256_rounds_in_turn(sha256_state *state, const quad *words,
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

STREAMS_INLINE quad sha256_schedule_in_turn(const quad older[3], quad newest) {
  quad w12;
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

STREAMS_INLINE sha256_state sha256_from_words(quad abcd, quad efgh) {
  return (sha256_state){(quad)_mm_shuffle_ps((__m128)efgh, (__m128)abcd, 0x11),
                        (quad)_mm_shuffle_ps((__m128)efgh, (__m128)abcd, 0xbb)};
}

STREAMS_INLINE quad sha256_abcd(sha256_state state) {
  return (quad)_mm_shuffle_ps((__m128)state.first, (__m128)state.second, 0xbb);
}

STREAMS_INLINE quad sha256_efgh(sha256_state state) {
  return (quad)_mm_shuffle_ps((__m128)state.first, (__m128)state.second, 0x11);
}

#endif
