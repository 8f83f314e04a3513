/* Instructions for SHA-256 want the words of one hash in one vector, where native/lanes keeps one
 * word of many hashes. The kernels of this folder are written once for them, after a header that
 * defines
 *   STREAMS_TARGET, STREAMS_NAME(name)    as LANES_TARGET and LANES_NAME do
 *   STREAMS_OWN_TURNS                     if it has its own `_in_turn` functions; see sha256.h
 * includes this, and supplies
 *   quad_shuffle(from, picks)             byte i is byte picks[i], or zero for 255
 *   sha256_schedule(w0, w4, w8, w12)      the next four words of the schedule
 *   sha256_four_rounds(state, sums)       `sums` are four words plus their constants
 *   sha256_from_words(abcd, efgh), sha256_abcd(state), sha256_efgh(state) */
#ifndef LS_STREAMS_QUAD_H
#define LS_STREAMS_QUAD_H

#include <stdint.h>

#define STREAMS_INLINE STREAMS_TARGET static inline __attribute__((always_inline))
/* For a function that should exist once, however often it is called. */
#ifdef __clang__
#define STREAMS_SHARED STREAMS_TARGET static __attribute__((noinline, unused))
#else
#define STREAMS_SHARED STREAMS_TARGET static __attribute__((noinline, noclone, unused))
#endif

/* Four consecutive words of a message or a digest. */
typedef uint32_t quad __attribute__((vector_size(16)));
typedef uint8_t quad_bytes __attribute__((vector_size(16)));

/* The working variables, in the instruction set's own order. */
typedef struct {
  quad first, second;
} sha256_state;

#endif
