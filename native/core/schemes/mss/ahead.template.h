/* One-time keys that a host works out before their messages come (Eisenbarth et al., section 2.1).
 * Several fill the AES unit where one would wait for its generator, and signing is then a look-up.
 *
 * Each is still derived once, unless the key is closed or moved first. So only a key that has just
 * made AHEAD_AFTER online signatures in a row does this, and it wastes LS_MSS_KEYS at most. */
#ifndef MSS_NAME
#error "include sign.template.h instead"
#endif

#define AHEAD_AFTER 16

typedef struct {
  uint32_t next; /* the index that all this is for */
  uint32_t in_a_row;
  uint8_t is_held; /* whether the rest holds the unspent keys of that index's group */
  uint8_t leaves[LS_MSS_KEYS][LS_MSS_NODE_MAX];
  uint8_t values[]; /* secret */
} mss_ahead;

/* Only MJH has the kernel. The slack lets the values start on a cache line. */
static size_t ahead_value_bytes(const suite *s) {
  return MSS_SUITE == LS_SUITE_MSS_MJH ? ((size_t)LS_MSS_STEP_BYTES << s->digit_bits) + 64 : 0;
}

static uint8_t *ahead_values(mss_ahead *ahead) {
  return ahead->values + (0 - (uintptr_t)ahead->values) % 64;
}

static void ahead_forget(mss_ahead *ahead, const suite *s) {
  if (ahead->is_held) ls_wipe(ahead->values, ahead_value_bytes(s));
  ahead->is_held = 0;
  ahead->in_a_row = 0;
}

/* The key must be ready to sign. */
static void ahead_fill(mss_ahead *ahead, const opened_key *key) {
  uint8_t seed[LS_BDS_SEED], seeds[LS_MSS_KEYS * LS_BDS_SEED];
  ls_winternitz ots;
  if (MSS_SUITE != LS_SUITE_MSS_MJH || ahead->is_held || ahead->in_a_row < AHEAD_AFTER ||
      key->next % LS_MSS_KEYS || key->next >> key->s.height) {
    return;
  }
  mss_winternitz(&ots, &key->s, mss_digest_bytes(&key->s));
  bds_get_seed(&key->bds, key->bds.seed, 0, seed);
  suite_seed_run(seed, seeds, LS_MSS_KEYS);
  ls_mjh_keys((uint8_t *)ahead->leaves, ahead_values(ahead), seeds, (uint8_t)ots.chains,
              ls_winternitz_top(&ots));
  ls_wipe(seed, sizeof seed);
  ls_wipe(seeds, sizeof seeds);
  ahead->is_held = 1;
}

/* As `emit`, from the held key, which it erases. */
static ls_status ahead_emit(mss_ahead *ahead, const opened_key *key, ls_mss_signing *signing,
                            ls_sink *signature) {
  const uint32_t spent = key->next - 1, place = spent % LS_MSS_KEYS;
  uint8_t digits[SUITE_CHAINS_MAX], revealed[SUITE_CHAINS_MAX][LS_AES_BLOCK];
  uint8_t *values = ahead_values(ahead) + place * LS_AES_BLOCK;
  ls_winternitz ots;
  mss_winternitz(&ots, &key->s, mss_digest_bytes(&key->s));
  ls_mss_digest_finish(&signing->digest, mss_digest_absorb);
  ls_winternitz_digits(&ots, signing->digest.chain, digits);
  for (size_t chain = 0; chain < ots.chains; chain++, values += LS_MSS_CHAIN_BYTES) {
    memcpy(revealed[chain], values + digits[chain] * (size_t)LS_MSS_STEP_BYTES, LS_AES_BLOCK);
    /* The last value is public. */
    for (size_t step = 0; step < ls_winternitz_top(&ots); step++) {
      memset(values + step * LS_MSS_STEP_BYTES, 0, LS_AES_BLOCK);
    }
  }
  ahead->is_held = place + 1 < LS_MSS_KEYS;
  signing->has_leaf = 1;
  memcpy(signing->leaf, ahead->leaves[place], sizeof signing->leaf);
  ls_sink_write_be(signature, spent, MSS_INDEX_BYTES);
  ls_sink_write(signature, (const uint8_t *)revealed, ots.chains * sizeof *revealed);
  bds_write_path(&key->bds, signature);
  return signature->failed ? LS_IO : LS_OK;
}
