/* The ARMv8 AES instructions: one block to a vector. */
#ifndef LS_ARM_AES_128_H
#define LS_ARM_AES_128_H

#include "target.h"

#define LANES 1
#define LANES_TARGET ARM_CRYPTO_TARGET
#define LANES_NAME(name) name##_arm

#include "../lanes/aes_vector.h"
#include <arm_neon.h>

#define lanes_shuffle(vector, indices)                                                             \
  ((lanes)vqtbl1q_u8((uint8x16_t)(vector), (uint8x16_t)(indices)))

/* AESE adds its key first, so it gets zero and the round key is added after. */
LANES_INLINE lanes lanes_round(lanes state, lanes key) {
  return (lanes)vaesmcq_u8(vaeseq_u8((uint8x16_t)state, vdupq_n_u8(0))) ^ key;
}

LANES_INLINE lanes lanes_last_round(lanes state, lanes key) {
  return (lanes)vaeseq_u8((uint8x16_t)state, vdupq_n_u8(0)) ^ key;
}

#endif
