/* The ARMv8 SHA-256 instructions, for kernels/sha256. */
#include <arm_neon.h>

#include "../../kernels/sha256/u32x4.h"

WAYS_INLINE u32x4 u32x4_shuffle(u32x4 from, u8x16 picks) {
  return (u32x4)vqtbl1q_u8((uint8x16_t)from, (uint8x16_t)picks);
}

WAYS_INLINE u32x4 sha256_schedule(u32x4 w0, u32x4 w4, u32x4 w8, u32x4 w12) {
  return vsha256su1q_u32(vsha256su0q_u32(w0, w4), w8, w12);
}

/* The state's halves are ABCD and EFGH. */
WAYS_INLINE sha256_state sha256_four_rounds(sha256_state state, u32x4 sums) {
  return (sha256_state){vsha256hq_u32(state.first, state.second, sums),
                        vsha256h2q_u32(state.second, state.first, sums)};
}

WAYS_INLINE sha256_state sha256_from_words(u32x4 abcd, u32x4 efgh) {
  return (sha256_state){abcd, efgh};
}

WAYS_INLINE u32x4 sha256_abcd(sha256_state state) { return state.first; }
WAYS_INLINE u32x4 sha256_efgh(sha256_state state) { return state.second; }
