/* AES-NI: one block to a vector. */
#define BLOCKS 1

#include "../../kernels/aes/vector.template.h"
#include <immintrin.h>

#define vector_shuffle(vector, indices)                                                            \
  ((aes_vector)_mm_shuffle_epi8((__m128i)(vector), (__m128i)(indices)))
#define vector_round(state, key) ((aes_vector)_mm_aesenc_si128((__m128i)(state), (__m128i)(key)))
#define vector_last_round(state, key)                                                              \
  ((aes_vector)_mm_aesenclast_si128((__m128i)(state), (__m128i)(key)))
