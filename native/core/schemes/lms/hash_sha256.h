/* LMS on SHA-256 and SHA-256/192. */
#include "../../hash/sha256.h"
#include "../../hash/words.h"
#include "parameters.h"

#define LMS_SUITE LS_SUITE_LMS_SHA256
#define LMS_WORKSPACE_BYTES LS_LMS_SHA256_WORKSPACE_BYTES
#define LMS_NAME(name) ls_lms_sha256_##name

typedef ls_sha256 lms_hash;

static inline void lms_hash_init(lms_hash *hash) { ls_sha256_begin(hash); }

static inline void lms_hash_update(lms_hash *hash, const uint8_t *data, size_t bytes) {
  ls_sha256_update(hash, data, bytes);
}

static inline void lms_hash_finish(lms_hash *hash, uint8_t *out, uint8_t bytes) {
  uint8_t digest[LS_SHA256_BYTES];
  ls_sha256_finish(hash, digest);
  memcpy(out, digest, bytes);
  LS_WIPE_HASH(digest, sizeof digest);
}
