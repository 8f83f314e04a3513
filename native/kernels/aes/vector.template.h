/* A vector of BLOCKS AES blocks. An instruction set's header sets that, includes this, and defines
 * vector_shuffle (as PSHUFB, within each block), vector_round and vector_last_round (as AESENC and
 * AESENCLAST), and for more than one block vector_repeat, which loads one block into them all. */
#ifndef LS_AES_VECTOR_H
#define LS_AES_VECTOR_H

#ifndef BLOCKS
#error "define BLOCKS first"
#endif

#include "../../core/hash/words.h"

#define VECTOR_BYTES (16 * BLOCKS)
#define VECTOR_INLINE static inline __attribute__((always_inline))
/* Given a count, clang unrolls by it before inlining has made the loop's own a constant. */
#if defined(__clang__) && !defined(LS_NO_UNROLL)
#define VECTOR_UNROLL LS_PRAGMA(clang loop unroll(full))
#else
#define VECTOR_UNROLL LS_UNROLL(16)
#endif

typedef uint32_t aes_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t vector_u64 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t vector_u8 __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t vector_i8 __attribute__((vector_size(VECTOR_BYTES)));

/* The same four little-endian words in every block. */
#if BLOCKS == 1
#define VECTOR_OF(a, b, c, d) ((aes_vector){a, b, c, d})
#elif BLOCKS == 2
#define VECTOR_OF(a, b, c, d) ((aes_vector){a, b, c, d, a, b, c, d})
#else
#define VECTOR_OF(a, b, c, d) ((aes_vector){a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d})
#endif
#define VECTOR_ALL(word) VECTOR_OF(word, word, word, word)

/* AESENCLAST does ShiftRows where a key schedule wants RotWord. Rather than mend that in every
 * round, a schedule lets the bytes drift. These shuffles undo and do the drift of r rounds. */
#define VECTOR_BYTE(column, row) (4 * ((column) % 4) + (row) % 4)
#define VECTOR_UNDRIFT(c, j, r) VECTOR_BYTE(c + (4 - r) * (j + r), j + r)
#define VECTOR_DRIFT(c, j, r) VECTOR_BYTE(c + r * j, j + 4 - r)
#define VECTOR_COLUMN(f, c, r) (f(c, 0, r) | f(c, 1, r) << 8 | f(c, 2, r) << 16 | f(c, 3, r) << 24)
#define VECTOR_INDICES(f, r)                                                                       \
  VECTOR_OF(VECTOR_COLUMN(f, 0, (r)), VECTOR_COLUMN(f, 1, (r)), VECTOR_COLUMN(f, 2, (r)),          \
            VECTOR_COLUMN(f, 3, (r)))

/* Rcon of FIPS 197, 5.2, for rounds 1 to 10. */
#define VECTOR_RCON(round) ((round) < 9 ? 1u << ((round)-1) : 0x1bu << ((round) == 10))

VECTOR_INLINE aes_vector vector_load(const uint8_t *in) {
  aes_vector vector;
  memcpy(&vector, in, sizeof vector);
  return vector;
}

VECTOR_INLINE void vector_store(uint8_t *out, aes_vector vector) {
  memcpy(out, &vector, sizeof vector);
}

/* The first `count` blocks, from places `stride` bytes apart. The other lanes are zero. */
VECTOR_INLINE aes_vector vector_gather(const uint8_t *in, size_t stride, size_t count) {
  if (BLOCKS == 1 || (count >= BLOCKS && stride == 16)) return vector_load(in);
  uint8_t blocks[VECTOR_BYTES] = {0};
  for (size_t i = 0; i < BLOCKS && i < count; i++) memcpy(blocks + 16 * i, in + stride * i, 16);
  return vector_load(blocks);
}

VECTOR_INLINE void vector_scatter(uint8_t *out, size_t stride, size_t count, aes_vector vector) {
  uint8_t blocks[VECTOR_BYTES];
  if (BLOCKS == 1 || (count >= BLOCKS && stride == 16)) {
    vector_store(out, vector);
    return;
  }
  vector_store(blocks, vector);
  for (size_t i = 0; i < BLOCKS && i < count; i++) memcpy(out + stride * i, blocks + 16 * i, 16);
}

#endif
