/* Winternitz signing. */
#ifndef LS_ENGINE_WINTERNITZ_SIGN_H
#define LS_ENGINE_WINTERNITZ_SIGN_H

#include "winternitz.template.h"

/* Streams the one-time signature on `digest`. If `leaf` is not NULL the chains are then finished to
 * give the key's leaf, which touches no secret again. The caller wipes `seed`. */
static inline void winternitz_sign(const suite *s, const ls_winternitz *ots,
                                   const ls_one_time_key *key, uint8_t *seed, const uint8_t *digest,
                                   ls_sink *signature, uint8_t *leaf) {
  /* Each secret is overwritten in place by the value that is published. */
  uint8_t digits[SUITE_CHAINS_MAX], values[LS_CHAIN_BATCH * SUITE_VALUE_MAX];
  const uint8_t start[LS_CHAIN_BATCH] = {0};
  suite_ots_key ots_key;
  LS_DECLASSIFY(digest, ots->digest_bytes);
  ls_winternitz_digits(ots, digest, digits);
  suite_ots_key_begin(s, key, &ots_key);
  for (size_t first = 0; first < ots->chains; first += LS_CHAIN_BATCH) {
    const size_t count = ls_min(LS_CHAIN_BATCH, ots->chains - first);
    suite_secrets(s, key, seed, first, values, count);
    suite_chains(s, key, first, values, start, digits + first, count);
    ls_sink_write(signature, values, count * suite_value_bytes(s));
    if (leaf) winternitz_finish_chains(s, ots, key, &ots_key, first, values, digits, count);
  }
  if (leaf) suite_ots_key_finish(s, key, &ots_key, leaf);
}

#endif
