/* Instructions for SHA-256 want the words of one hash in one vector, where core/hash/lanes keeps
 * one word of many hashes. An instruction set's header includes this, and supplies
 *   u32x4_shuffle(from, picks)             byte i is byte picks[i], or zero for 255
 *   sha256_schedule(w0, w4, w8, w12)      the next four words of the schedule
 *   sha256_four_rounds(state, sums)       `sums` are four words plus their constants
 *   sha256_from_words(abcd, efgh), sha256_abcd(state), sha256_efgh(state)
 * With LS_OWN_SHA256_TURNS it also has its own `_in_turn` functions; see ways.template.h. */
#ifndef LS_WAYS_U32X4_H
#define LS_WAYS_U32X4_H

#include <stdint.h>

#define WAYS_INLINE static inline __attribute__((always_inline))
/* For a function that should exist once, however often it is called. */
#ifdef __clang__
#define WAYS_SHARED static __attribute__((noinline, unused))
#else
#define WAYS_SHARED static __attribute__((noinline, noclone, unused))
#endif

/* Four consecutive words of a message or a digest. */
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint8_t u8x16 __attribute__((vector_size(16)));

/* The working variables, in the instruction set's own order. */
typedef struct {
  u32x4 first, second;
} sha256_state;

#endif
