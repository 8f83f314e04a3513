/* The keyed hashes of XMSS on SHA-256 (RFC 8391, 5.1) and SHA-256/192 (SP 800-208, 5.2). */
#ifndef LS_WAYS_XMSS_HASH_H
#define LS_WAYS_XMSS_HASH_H

#include "../../core/schemes/xmss/job.h"
#include "messages.template.h"

#define ADDRESS_BYTES (4 * XMSS_ADDRESS_WORDS)

typedef struct {
  unsigned n, count;
} hash_form;

/* With n = 32, a hash's starting number and its key make a block, which is taken once. With n = 24
 * they start the message. */
typedef struct {
  sha256_state states[WAYS];
  way_message starts[WAYS];
} hash_keys;

WAYS_INLINE unsigned body_at(const hash_form form) { return form.n == 32 ? 0 : 4 + 24; }

WAYS_INLINE void prepare_keys(const hash_form form, hash_keys *keys, uint32_t purpose,
                              const way_value *values) {
  sha256_block blocks[WAYS];
  EACH_WAY(s, form.count) {
    keys->states[s] = sha256_resume(ls_sha256_initial);
    if (form.n == 32) {
      u32x4 *vectors = blocks[s].vectors;
      vectors[0] = (u32x4){0}, vectors[1] = (u32x4){0, 0, 0, purpose};
      vectors[2] = values[s].low, vectors[3] = values[s].high;
    } else {
      keys->starts[s] = (way_message){{{purpose}}};
      way_place(&keys->starts[s], 4, values[s], form.n);
    }
  }
  if (form.n == 32) ways_compress(keys->states, blocks, form.count);
}

/* Hashes `first`, and then `second` unless it has no bytes. All the ways share the first key if
 * `key_step` is 0. */
WAYS_INLINE void keyed_hash(const hash_form form, way_value *out, const hash_keys *keys,
                            const unsigned key_step, const way_value *first,
                            const unsigned first_bytes, const way_value *second,
                            const unsigned second_bytes) {
  const unsigned second_at = body_at(form) + first_bytes;
  way_message messages[WAYS];
  sha256_state states[WAYS];
  EACH_WAY(s, form.count) {
    states[s] = keys->states[s * key_step];
    messages[s] = form.n == 32 ? (way_message){{{0}}} : keys->starts[s * key_step];
    way_place(&messages[s], body_at(form), first[s], first_bytes);
    if (second_bytes) way_place(&messages[s], second_at, second[s], second_bytes);
  }
  const way_form whole = {form.n == 32 ? LS_SHA256_BLOCK : 0, second_at + second_bytes, form.n,
                          form.count};
  ways_finish(whole, out, states, messages);
}

WAYS_INLINE void hash_addresses(const hash_form form, way_value *out, const hash_keys *seed,
                                const way_value *addresses) {
  keyed_hash(form, out, seed, 0, addresses, ADDRESS_BYTES, NULL, 0);
}

/* Gives the key (0) and then the masks of each address, WAYS apart. */
WAYS_INLINE void keys_and_masks(const hash_form form, way_value (*out)[WAYS], const hash_keys *seed,
                                const way_value *addresses, const unsigned masks) {
  way_value own[WAYS];
  if (form.count == 1) {
    /* A lone hash has three of them to fill the ways. */
    EACH_WAY(s, WAYS) own[s] = addresses[0], own[s].high |= (u32x4){0, 0, 0, s};
    hash_addresses((hash_form){form.n, WAYS}, own, seed, own);
    EACH_WAY(which, 1 + masks) out[which][0] = own[which];
    return;
  }
  for (unsigned which = 0; which <= masks; which++) {
    EACH_WAY(s, WAYS) own[s] = addresses[s], own[s].high |= (u32x4){0, 0, 0, which};
    hash_addresses(form, out[which], seed, own);
  }
}

/* F of `left`, or H if there is a `right`, under the address's key and masks (RFC 8391, 3.1.2 and
 * 4.1.4). The result replaces `left`. */
WAYS_INLINE void masked_hash(const hash_form form, const hash_keys *seed,
                             const way_value *addresses, way_value *left, const way_value *right,
                             const unsigned inputs) {
  way_value derived[3][WAYS];
  hash_keys keys;
  keys_and_masks(form, derived, seed, addresses, inputs);
  prepare_keys(form, &keys, inputs == 1 ? XMSS_F : XMSS_H, derived[0]);
  EACH_WAY(s, form.count) {
    derived[1][s].low ^= left[s].low, derived[1][s].high ^= left[s].high;
    if (inputs == 2) derived[2][s].low ^= right[s].low, derived[2][s].high ^= right[s].high;
  }
  keyed_hash(form, left, &keys, 1, derived[1], form.n, derived[2], inputs == 2 ? form.n : 0);
}

#endif
