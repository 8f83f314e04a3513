/* A vector of AES blocks. Kernels are written once against this; an instruction set's header
 * (x86/aes_128.h and its siblings) first defines
 *
 *   LANES                 blocks per vector
 *   LANES_TARGET          the attribute that enables its instructions
 *   LANES_NAME(name)      name with the instruction set's suffix
 *
 * then includes this, then defines lanes_shuffle (as PSHUFB, within each block), lanes_round and
 * lanes_last_round (as AESENC and AESENCLAST), and for more than one lane lanes_repeat, which loads
 * one block into them all. */
#ifndef LS_LANES_AES_VECTOR_H
#define LS_LANES_AES_VECTOR_H

#include "../core/hash/words.h"

#define LANES_BYTES (16 * LANES)
#define LANES_INLINE static inline __attribute__((always_inline)) LANES_TARGET
#define LANES_UNROLL LS_UNROLL(16)

typedef uint32_t lanes __attribute__((vector_size(LANES_BYTES)));
typedef uint64_t lanes_u64 __attribute__((vector_size(LANES_BYTES)));
typedef uint8_t lanes_u8 __attribute__((vector_size(LANES_BYTES)));
typedef int8_t lanes_i8 __attribute__((vector_size(LANES_BYTES)));

/* The same four little-endian words in every block. */
#if LANES == 1
#define LANES_OF(a, b, c, d) ((lanes){a, b, c, d})
#elif LANES == 2
#define LANES_OF(a, b, c, d) ((lanes){a, b, c, d, a, b, c, d})
#else
#define LANES_OF(a, b, c, d) ((lanes){a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d})
#endif
#define LANES_ALL(word) LANES_OF(word, word, word, word)

LANES_INLINE lanes lanes_load(const uint8_t *in) {
  lanes vector;
  memcpy(&vector, in, sizeof vector);
  return vector;
}

LANES_INLINE void lanes_store(uint8_t *out, lanes vector) { memcpy(out, &vector, sizeof vector); }

/* The first `count` blocks, from places `stride` bytes apart. The other lanes are zero. */
LANES_INLINE lanes lanes_gather(const uint8_t *in, size_t stride, size_t count) {
  if (LANES == 1 || (count >= LANES && stride == 16)) return lanes_load(in);
  uint8_t blocks[LANES_BYTES] = {0};
  for (size_t i = 0; i < LANES && i < count; i++) memcpy(blocks + 16 * i, in + stride * i, 16);
  return lanes_load(blocks);
}

LANES_INLINE void lanes_scatter(uint8_t *out, size_t stride, size_t count, lanes vector) {
  uint8_t blocks[LANES_BYTES];
  if (LANES == 1 || (count >= LANES && stride == 16)) {
    lanes_store(out, vector);
    return;
  }
  lanes_store(blocks, vector);
  for (size_t i = 0; i < LANES && i < count; i++) memcpy(out + stride * i, blocks + 16 * i, 16);
}

#endif
