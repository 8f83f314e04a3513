/* VAES with AVX2: two blocks to a vector. */
#define BLOCKS 2

#include "../../kernels/aes/vector.template.h"
#include <immintrin.h>

#define vector_shuffle(vector, indices)                                                            \
  ((aes_vector)_mm256_shuffle_epi8((__m256i)(vector), (__m256i)(indices)))
#define vector_repeat(block)                                                                       \
  ((aes_vector)_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(block))))
#define vector_round(state, key)                                                                   \
  ((aes_vector)_mm256_aesenc_epi128((__m256i)(state), (__m256i)(key)))
#define vector_last_round(state, key)                                                              \
  ((aes_vector)_mm256_aesenclast_epi128((__m256i)(state), (__m256i)(key)))
