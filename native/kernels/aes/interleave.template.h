/* Fixed rearrangements of the vectors of vector.template.h. */
#ifndef LS_AES_INTERLEAVE_H
#define LS_AES_INTERLEAVE_H

#ifndef VECTOR_BYTES
#error "compile with an instruction set from native/arch"
#endif

#define LS_PICK_ITEMS BLOCKS
#include "../../core/hash/lanes/pick.template.h"

#define VECTOR_A(block, word) (4 * (block) + (word))
#define VECTOR_B(block, word) (4 * (BLOCKS + (block)) + (word))
#define VECTOR_WHOLE(block)                                                                        \
  VECTOR_A(block, 0), VECTOR_A(block, 1), VECTOR_A(block, 2), VECTOR_A(block, 3)
#define VECTOR_ZIP_WORDS(n, w)                                                                     \
  VECTOR_A(n, w), VECTOR_B(n, w), VECTOR_A(n, w + 1), VECTOR_B(n, w + 1)
#define VECTOR_ZIP_HALVES(n, w)                                                                    \
  VECTOR_A(n, w), VECTOR_A(n, w + 1), VECTOR_B(n, w), VECTOR_B(n, w + 1)
#define VECTOR_ZIP_BLOCKS(n, from) VECTOR_WHOLE(((from) + n) % 2 * BLOCKS + ((from) + n) / 2)
#define VECTOR_ALTERNATE(n, from) VECTOR_WHOLE(2 * n + from)

/* Within each block: the words, or the 64-bit halves, of the low or high half of a and b in turn.
 */
#define vector_low_words(a, b) LS_PICK(a, b, LS_EACH(VECTOR_ZIP_WORDS, 0))
#define vector_high_words(a, b) LS_PICK(a, b, LS_EACH(VECTOR_ZIP_WORDS, 2))
#define vector_low_halves(a, b) LS_PICK(a, b, LS_EACH(VECTOR_ZIP_HALVES, 0))
#define vector_high_halves(a, b) LS_PICK(a, b, LS_EACH(VECTOR_ZIP_HALVES, 2))

/* Every second block of a and then b. */
#define vector_even_blocks(a, b) LS_PICK(a, b, LS_EACH(VECTOR_ALTERNATE, 0))
#define vector_odd_blocks(a, b) LS_PICK(a, b, LS_EACH(VECTOR_ALTERNATE, 1))

/* Stores the blocks of `even` and `odd` in turn. */
VECTOR_INLINE void vector_store_zipped(uint8_t *out, aes_vector even, aes_vector odd) {
  vector_store(out, LS_PICK(even, odd, LS_EACH(VECTOR_ZIP_BLOCKS, 0)));
  vector_store(out + VECTOR_BYTES, LS_PICK(even, odd, LS_EACH(VECTOR_ZIP_BLOCKS, BLOCKS)));
}

#endif
