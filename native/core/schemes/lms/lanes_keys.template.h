/* Whole LM-OTS public keys, one to a lane, so that nothing is transposed until K is done. */
#include "lanes_walk.template.h"

#ifdef LANES_SHA2
#define LMS_RATE LANES_BLOCK
#else
#define LMS_RATE LS_SHAKE256_RATE
#endif

/* The hash of the chains' ends. A value may run over the end of the block. */
typedef struct {
  lanes state[25], block[LMS_WORDS(LMS_RATE + LMS_HASH_MAX + 8)];
  size_t held;
} lms_ots_key;

LANES_SHARED void lms_ots_key_compress(lms_ots_key *ots_key) {
  const size_t over = sizeof ots_key->block - LMS_WORDS(LMS_RATE) * sizeof(lanes);
#ifdef LANES_SHA2
  lanes_sha2_shared(ots_key->state, ots_key->block);
#else
  for (unsigned i = 0; i < LMS_WORDS(LMS_RATE); i++) ots_key->state[i] ^= ots_key->block[i];
  lanes_keccak(ots_key->state);
#endif
  memcpy(ots_key->block, ots_key->block + LMS_WORDS(LMS_RATE), over);
  memset((uint8_t *)ots_key->block + over, 0, sizeof ots_key->block - over);
}

LANES_INLINE void lms_ots_key_finish(lms_ots_key *ots_key, const ls_lms *lms) {
  lanes_place_byte(ots_key->block, ots_key->held, lanes_all(LMS_PADDING));
#ifdef LANES_SHA2
  if (ots_key->held >= LMS_RATE - 8) lms_ots_key_compress(ots_key);
  ots_key->block[15] = lanes_all(8 * (LMS_PREFIX_BYTES + (lane_word)lms->ots.chains * lms->bytes));
#else
  (void)lms;
  lanes_place_byte(ots_key->block, LMS_RATE - 1, lanes_all(0x80));
#endif
  lms_ots_key_compress(ots_key);
}

void LMS_KERNEL(keys)(const ls_lms *lms, const uint8_t *seed, uint32_t first, size_t count,
                      uint8_t *keys) {
  const lanes secret_step = lanes_all(LMS_SECRET_STEP);
  const size_t words = LMS_WORDS(lms->bytes);
  lanes value[LMS_WORDS(LMS_HASH_MAX)] = {0};
  for (size_t done = 0; done < count; done += LANES) {
    const lanes leaves = lanes_numbers() + (lane_word)(first + done);
    lms_ots_key ots_key;
    memset(&ots_key, 0, sizeof ots_key);
#ifdef LANES_SHA2
    lanes_sha2_resume(ots_key.state, ls_sha256_initial);
#endif
    lms_head(ots_key.block, lms, leaves, lanes_all(LMS_D_PBLC));
    ots_key.held = LMS_PREFIX_BYTES;
    for (uint16_t i = 0; i < lms->ots.chains; i++) {
      const lanes chain = lanes_all(i);
      lanes_broadcast(value, seed, words);
      lms_walk(lms, &leaves, &chain, &secret_step, 1u << lms->ots.bits, value);
      lanes_place(ots_key.block + LMS_WORDS(ots_key.held), LMS_PREFIX_BYTES % LANE_BYTES, value,
                  LMS_WORDS(LMS_HASH_MAX));
      ots_key.held += lms->bytes;
      if (ots_key.held < LMS_RATE) continue;
      lms_ots_key_compress(&ots_key);
      ots_key.held -= LMS_RATE;
    }
    lms_ots_key_finish(&ots_key, lms);
    lanes_store(keys + done * lms->bytes, lms->bytes, ls_min(LANES, count - done), ots_key.state,
                words);
  }
}
