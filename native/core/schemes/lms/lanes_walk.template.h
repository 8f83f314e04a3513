/* LM-OTS chain steps across lanes, for SHA-256 or Keccak, whichever was included before this. */
#ifndef LS_LANES_LMS_WALK_H
#define LS_LANES_LMS_WALK_H

#ifndef LANES
#error "include a hash from hash/lanes first"
#endif

#include "parameters.h"

#ifdef LANES_SHA2
#define LMS_KERNEL(name) LS_KERNEL(ls_lms_sha256_##name)
#define LMS_BLOCK_WORDS 16
#define LMS_PADDING 0x80
#else
#define LMS_KERNEL(name) LS_KERNEL(ls_lms_shake_##name)
#define LMS_BLOCK_WORDS 25
#define LMS_PADDING LS_SHAKE_SUFFIX
#endif

#define LMS_WORDS(bytes) ((bytes) / LANE_BYTES)
#define LMS_HEAD_WORDS LMS_WORDS(LMS_PREFIX_BYTES + 2)
#define LMS_VALUE_AT (LMS_PREFIX_BYTES + 1)

/* The prefix of lms_write_prefix, and zeros to the end of its last word. */
LANES_INLINE void lms_head(lanes head[LMS_HEAD_WORDS], const ls_lms *lms, lanes leaf, lanes chain) {
  lanes_broadcast(head, lms->id, LMS_WORDS(LMS_ID_BYTES));
#ifdef LANES_SHA2
  head[4] = leaf;
  head[5] = chain << 16;
#else
  const lanes fields = leaf << 16 | chain;
  head[2] = lanes_all(0);
  LS_UNROLL(6)
  for (unsigned i = 0; i < 6; i++) lanes_place_byte(head + 2, i, fields >> 8 * (5 - i) & 0xff);
#endif
}

/* Takes `steps` steps, each of one block. Masks serve both values of n with one copy of the hash;
 * for n = 24 the last 8 bytes of `value` go in and come out as zeros. An instruction set with a
 * better way defines LS_OWN_LMS_WALK, and then this function. */
#ifndef LS_OWN_LMS_WALK
LANES_SHARED void lms_walk(const ls_lms *lms, const lanes *leaf, const lanes *chain,
                           const lanes *first_step, unsigned steps, lanes *value) {
  const lane_word is_long = lms->bytes == 32 ? ~(lane_word)0 : 0;
  lanes head[LMS_HEAD_WORDS], held[8], step = *first_step;
  lms_head(head, lms, *leaf, *chain);
  LS_UNROLL_FOR_SPEED(8)
  for (unsigned i = 0; i < LMS_WORDS(32); i++) held[i] = value[i];
  for (; steps--; step += 1) {
    lanes block[LMS_BLOCK_WORDS] = {0};
    LS_UNROLL(6)
    for (unsigned i = 0; i < LMS_HEAD_WORDS; i++) block[i] = head[i];
    lanes_place_byte(block, LMS_PREFIX_BYTES, step & 0xff);
    lanes_place(block, LMS_VALUE_AT, held, LMS_WORDS(32));
    lanes_place_byte(block, LMS_VALUE_AT + 24, lanes_all(LMS_PADDING & ~is_long));
    lanes_place_byte(block, LMS_VALUE_AT + 32, lanes_all(LMS_PADDING & is_long));
#ifdef LANES_SHA2
    block[15] = lanes_all(8u * (LMS_VALUE_AT + lms->bytes));
    lanes_sha2_resume(held, ls_sha256_initial);
    lanes_sha2(held, block);
#else
    lanes_place_byte(block, LS_SHAKE256_RATE - 1, lanes_all(0x80));
    lanes_keccak(block);
    LS_UNROLL(4)
    for (unsigned i = 0; i < LMS_WORDS(32); i++) held[i] = block[i];
#endif
    LS_UNROLL(2)
    for (unsigned i = LMS_WORDS(24); i < LMS_WORDS(32); i++) held[i] &= is_long;
  }
  LS_UNROLL_FOR_SPEED(8)
  for (unsigned i = 0; i < LMS_WORDS(32); i++) value[i] = held[i];
}
#endif

#endif
