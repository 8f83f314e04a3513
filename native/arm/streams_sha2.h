/* The ARMv8 SHA-256 instructions for streams/sha256.h. */
#ifndef LS_ARM_STREAMS_SHA2_H
#define LS_ARM_STREAMS_SHA2_H

#include "target.h"
#include <arm_neon.h>

#define STREAMS_TARGET ARM_CRYPTO_TARGET
#define STREAMS_NAME(name) name##_arm
#include "../streams/quad.h"

STREAMS_INLINE quad quad_shuffle(quad from, quad_bytes picks) {
  return (quad)vqtbl1q_u8((uint8x16_t)from, (uint8x16_t)picks);
}

STREAMS_INLINE quad sha256_schedule(quad w0, quad w4, quad w8, quad w12) {
  return vsha256su1q_u32(vsha256su0q_u32(w0, w4), w8, w12);
}

/* The state's halves are ABCD and EFGH. */
STREAMS_INLINE sha256_state sha256_four_rounds(sha256_state state, quad sums) {
  return (sha256_state){vsha256hq_u32(state.first, state.second, sums),
                        vsha256h2q_u32(state.second, state.first, sums)};
}

STREAMS_INLINE sha256_state sha256_from_words(quad abcd, quad efgh) {
  return (sha256_state){abcd, efgh};
}

STREAMS_INLINE quad sha256_abcd(sha256_state state) { return state.first; }
STREAMS_INLINE quad sha256_efgh(sha256_state state) { return state.second; }

#endif
