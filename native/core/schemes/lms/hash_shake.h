/* LMS on SHAKE256/256 and SHAKE256/192. */
#include "../../hash/keccak.h"
#include "parameters.h"

#define LMS_SUITE LS_SUITE_LMS_SHAKE
#define LMS_WORKSPACE_BYTES LS_LMS_SHAKE_WORKSPACE_BYTES
#define LMS_NAME(name) ls_lms_shake_##name

typedef ls_keccak lms_hash;

static inline void lms_hash_init(lms_hash *hash) { ls_keccak_begin(hash, LS_SHAKE256_RATE); }

static inline void lms_hash_update(lms_hash *hash, const uint8_t *data, size_t bytes) {
  ls_keccak_update(hash, data, bytes);
}

static inline void lms_hash_finish(lms_hash *hash, uint8_t *out, uint8_t bytes) {
  ls_keccak_finish(hash, LS_SHAKE_SUFFIX, out, bytes);
}
