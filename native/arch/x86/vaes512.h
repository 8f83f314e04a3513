/* VAES with AVX-512: four blocks to a vector. */
#define BLOCKS 4

#include "../../kernels/aes/vector.template.h"
#include <immintrin.h>

#define vector_shuffle(vector, indices)                                                            \
  ((aes_vector)_mm512_shuffle_epi8((__m512i)(vector), (__m512i)(indices)))
#define vector_repeat(block)                                                                       \
  ((aes_vector)_mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)(block))))
#define vector_round(state, key)                                                                   \
  ((aes_vector)_mm512_aesenc_epi128((__m512i)(state), (__m512i)(key)))
#define vector_last_round(state, key)                                                              \
  ((aes_vector)_mm512_aesenclast_epi128((__m512i)(state), (__m512i)(key)))
