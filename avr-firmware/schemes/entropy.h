/* Where a key that is made on the board comes from. */
#ifndef FIRMWARE_ENTROPY_H
#define FIRMWARE_ENTROPY_H

#include "../../native/core/hash/sha256.h"
#include "../hal.h"
#include "../src/link.h"

#define JITTER_SAMPLES 256

/* SHA-256(entropy || jitter), so either source alone keeps the result secret from whoever knows
 * only the other. */
static inline void mix_entropy(const uint8_t entropy[ENTROPY_BYTES],
                               uint8_t mixed[LS_SHA256_BYTES]) {
  ls_sha256 hash;
  ls_sha256_begin(&hash);
  ls_sha256_update(&hash, entropy, ENTROPY_BYTES);
  for (uint16_t i = 0; i < JITTER_SAMPLES; i++) {
    mixed[0] = hal_jitter();
    ls_sha256_update(&hash, mixed, 1);
    link_tick();
  }
  ls_sha256_finish(&hash, mixed);
}

#endif
