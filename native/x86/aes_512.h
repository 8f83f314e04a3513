/* VAES with AVX-512: four blocks to a vector. */
#ifndef LS_X86_AES_512_H
#define LS_X86_AES_512_H

#define LANES 4
#define LANES_TARGET __attribute__((target("aes,vaes,avx512f,avx512bw,avx512vl")))
#define LANES_NAME(name) name##_vaes512

#include "../lanes/aes_vector.h"
#include <immintrin.h>

#define lanes_shuffle(vector, indices)                                                             \
  ((lanes)_mm512_shuffle_epi8((__m512i)(vector), (__m512i)(indices)))
#define lanes_repeat(block)                                                                        \
  ((lanes)_mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)(block))))
#define lanes_round(state, key) ((lanes)_mm512_aesenc_epi128((__m512i)(state), (__m512i)(key)))
#define lanes_last_round(state, key)                                                               \
  ((lanes)_mm512_aesenclast_epi128((__m512i)(state), (__m512i)(key)))

#endif
