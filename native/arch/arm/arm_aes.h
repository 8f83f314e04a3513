/* The ARMv8 AES instructions: one block to a vector. */
#define BLOCKS 1

#include "../../kernels/aes/vector.template.h"
#include <arm_neon.h>

#define vector_shuffle(vector, indices)                                                            \
  ((aes_vector)vqtbl1q_u8((uint8x16_t)(vector), (uint8x16_t)(indices)))

/* AESE adds its key first, so it gets zero and the round key is added after. */
VECTOR_INLINE aes_vector vector_round(aes_vector state, aes_vector key) {
  return (aes_vector)vaesmcq_u8(vaeseq_u8((uint8x16_t)state, vdupq_n_u8(0))) ^ key;
}

VECTOR_INLINE aes_vector vector_last_round(aes_vector state, aes_vector key) {
  return (aes_vector)vaeseq_u8((uint8x16_t)state, vdupq_n_u8(0)) ^ key;
}
