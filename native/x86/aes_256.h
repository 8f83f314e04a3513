/* VAES with AVX2: two blocks to a vector. */
#ifndef LS_X86_AES_256_H
#define LS_X86_AES_256_H

#define LANES 2
#define LANES_TARGET __attribute__((target("aes,vaes,avx2")))
#define LANES_NAME(name) name##_vaes256

#include "../lanes/aes_vector.h"
#include <immintrin.h>

#define lanes_shuffle(vector, indices)                                                             \
  ((lanes)_mm256_shuffle_epi8((__m256i)(vector), (__m256i)(indices)))
#define lanes_repeat(block)                                                                        \
  ((lanes)_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(block))))
#define lanes_round(state, key) ((lanes)_mm256_aesenc_epi128((__m256i)(state), (__m256i)(key)))
#define lanes_last_round(state, key)                                                               \
  ((lanes)_mm256_aesenclast_epi128((__m256i)(state), (__m256i)(key)))

#endif
