/* The chain kernel for a small verifier on SHA-256. A step is one block, whose digest goes straight
 * back into that block (RFC 8554, algorithm 4b). */
#ifndef LMS_SUITE
#error "include hash_sha256.h first"
#endif

#include "suite.template.h"

void ls_lms_sha256_chains(const ls_lms *lms, uint32_t leaf, const ls_chains *batch) {
  uint8_t block[LS_SHA256_BLOCK], *value = batch->values;
  uint8_t *const step = block + LMS_PREFIX_BYTES, *const input = step + 1;
  ls_sha256_message message;
  ls_sha256_pad(&message, NULL, block, LMS_PREFIX_BYTES + 1u + lms->bytes);
  for (size_t i = 0; i < batch->count; i++, value += lms->bytes) {
    lms_write_prefix(block, lms, leaf, (uint16_t)(batch->first + i));
    memcpy(input, value, lms->bytes);
    for (*step = batch->from[i]; *step != batch->to[i]; ++*step) {
      ls_sha256_padded(&message, (uint8_t)(*step + 1) == batch->to[i] ? value : input, lms->bytes);
    }
  }
}
