/* LM-OTS chains for a small chip. A step's input fits one block, so the block is laid out once and
 * only the step and the value change. */
#include "../../native/core/hash/sha256.h"
#include "../../native/core/schemes/lms/parameters.h"

enum { STEP_AT = LMS_PREFIX_BYTES, VALUE_AT = STEP_AT + 1 };

void ls_lms_sha256_chains(const ls_lms *lms, uint32_t leaf, const ls_chains *batch) {
  uint8_t block[LS_SHA256_BLOCK] = {0}, *const value = block + VALUE_AT,
          *const end = value + lms->bytes;
  uint32_t state[8];
  /* FIPS 180-4, 5.1.1. */
  *end = 0x80;
  ls_store_be(block + LS_SHA256_BLOCK - 2, 8u * (VALUE_AT + lms->bytes), 2);
  for (size_t i = 0; i < batch->count; i++) {
    lms_write_prefix(block, lms, leaf, (uint16_t)(batch->first + i));
    memcpy(value, batch->values + i * lms->bytes, lms->bytes);
    for (block[STEP_AT] = batch->from[i]; block[STEP_AT] != batch->to[i]; block[STEP_AT]++) {
      for (uint8_t word = 0; word < 8; word++) state[word] = ls_sha256_initial[word];
      ls_sha256_blocks(state, block, 1);
      const uint32_t *word = state;
      for (uint8_t *out = value; out != end; out += 4) ls_store_be32(out, *word++);
    }
    memcpy(batch->values + i * lms->bytes, value, lms->bytes);
  }
  ls_wipe(block, sizeof block);
  ls_wipe(state, sizeof state);
}
