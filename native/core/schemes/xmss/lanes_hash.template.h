/* The keyed hashes of XMSS across lanes, for the hash included before this. */
#ifndef LS_LANES_XMSS_HASH_H
#define LS_LANES_XMSS_HASH_H

#ifndef LANES
#error "include a hash from hash/lanes first"
#endif

#include "job.h"

#define ADDRESS_BYTES (4 * XMSS_ADDRESS_WORDS)
#define ADDRESS_LANES (ADDRESS_BYTES / LANE_BYTES)
/* The largest n of any of the hashes is eight of its words. */
#define VALUE_WORDS 8
#define EACH_WORD(i, form) LS_UNROLL_FOR_SPEED(8) for (unsigned i = 0; i < (form).words; i++)

/* Where these are constants and `inlined` is set, a hash stays in registers and its padding folds.
 */
typedef struct {
  unsigned words, padding, rate, inlined;
} hash_form;

/* A keyed hash's starting number and key. */
typedef struct {
  unsigned purpose;
  lanes words[VALUE_WORDS];
#ifdef LANES_SHA2
  lanes state[8]; /* after the two, if they make a whole block */
#endif
} hash_key;

LANES_INLINE unsigned key_end(hash_form form) { return form.padding + form.words * LANE_BYTES; }

LANES_INLINE void place_key(hash_form form, lanes *message, const hash_key *key) {
  lanes_place_byte(message, form.padding - 1, lanes_all(key->purpose));
  lanes_place(message, form.padding, key->words, form.words);
}

#ifdef LANES_SHA2
LANES_INLINE void compress(hash_form form, lanes state[8], lanes block[16]) {
  if (form.inlined) lanes_sha2(state, block);
  else lanes_sha2_shared(state, block);
}

LANES_INLINE void prepare_key(hash_form form, hash_key *key) {
  lanes_sha2_resume(key->state, LANES_SHA2(_initial));
  if (key_end(form) != LANES_BLOCK) return;
  lanes block[16] = {0};
  place_key(form, block, key);
  compress(form, key->state, block);
}

/* Every field is a whole number of words, and what follows a prepared key takes one or two blocks.
 */
LANES_INLINE void keyed_hash(hash_form form, lanes *out, const hash_key *key, const lanes *body,
                             unsigned body_words) {
  const unsigned start = key_end(form) % LANES_BLOCK, end = start + body_words * LANE_BYTES;
  const unsigned is_long = end + 2 * LANE_BYTES >= LANES_BLOCK;
  lanes state[8], first[16] = {0};
  LS_UNROLL_FOR_SPEED(8) for (unsigned i = 0; i < 8; i++) state[i] = key->state[i];
  if (start) place_key(form, first, key);
  const unsigned at = start / LANE_BYTES, fitting = body_words < 16 - at ? body_words : 16 - at;
  LS_UNROLL_FOR_SPEED(16) for (unsigned i = 0; i < fitting; i++) first[at + i] = body[i];
  const lanes length = lanes_all(8 * (key_end(form) + body_words * LANE_BYTES));
  if (end < LANES_BLOCK) lanes_place_byte(first, end, lanes_all(0x80));
  if (!is_long) first[15] = length;
  compress(form, state, first);
  if (is_long) {
    lanes second[16] = {0};
    for (unsigned i = fitting; i < body_words; i++) second[i - fitting] = body[i];
    if (end >= LANES_BLOCK) lanes_place_byte(second, end - LANES_BLOCK, lanes_all(0x80));
    second[15] = length;
    compress(form, state, second);
  }
  EACH_WORD(i, form) out[i] = state[i];
}

LANES_INLINE void pack_address(lanes *packed, const lanes *address) {
  LS_UNROLL_FOR_SPEED(8) for (unsigned i = 0; i < ADDRESS_LANES; i++) {
#if LANE_BYTES == 4
    packed[i] = address[i];
#else
    packed[i] = address[2 * i] << 32 | address[2 * i + 1];
#endif
  }
}

#else
LANES_INLINE void prepare_key(hash_form form, hash_key *key) { (void)form, (void)key; }

/* A message takes one or two blocks. */
LANES_INLINE void keyed_hash(hash_form form, lanes *out, const hash_key *key, const lanes *body,
                             unsigned body_words) {
  const unsigned rate_words = form.rate / 8;
  unsigned end = key_end(form) + 8 * body_words;
  /* The message is laid over the state, and then what is past the rate is moved out of it. */
  lanes state[4 * VALUE_WORDS], rest[2 * VALUE_WORDS];
  LS_UNROLL_FOR_SPEED(32) for (unsigned i = 0; i < 4 * VALUE_WORDS; i++) state[i] = lanes_all(0);
  place_key(form, state, key);
  lanes_place(state, key_end(form), body, body_words);
  if (end >= form.rate) {
    end -= form.rate;
    for (unsigned i = 0; i < end / 8; i++) {
      rest[i] = state[rate_words + i];
      state[rate_words + i] = lanes_all(0);
    }
    lanes_keccak(state);
    for (unsigned i = 0; i < end / 8; i++) state[i] ^= rest[i];
  }
  lanes_shake_finish(state, end, form.rate);
  EACH_WORD(i, form) out[i] = state[i];
}

LANES_INLINE void pack_address(lanes *packed, const lanes *address) {
  for (unsigned i = 0; i < ADDRESS_LANES; i++) {
    lanes word = address[2 * i] | address[2 * i + 1] << 32;
    word = (word & 0x00ff00ff00ff00ffu) << 8 | (word >> 8 & 0x00ff00ff00ff00ffu);
    packed[i] = (word & 0x0000ffff0000ffffu) << 16 | (word >> 16 & 0x0000ffff0000ffffu);
  }
}
#endif

#endif
