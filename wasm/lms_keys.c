/* The exports of the module that works out the one-time public keys of an LMS key on its way to a
 * board, for the tree that the host keeps. */
#include "../native/core/schemes/lms/parameters.h"
#include "window.h"

/* The window has the scheme code, SEED and I, and then room for the keys. */
enum { SEED_AT = LS_SCHEME_BYTES, KEYS_AT = 128 };

EXPORT(keys) void one_time_keys(uint32_t first, uint32_t count) {
  ls_lms lms;
  if (!lms_is_valid(window) || count > (WINDOW_BYTES - KEYS_AT) / LMS_HASH_MAX) __builtin_trap();
  lms_describe(&lms, window, 0);
  memcpy(lms.id, window + SEED_AT + lms.bytes, LMS_ID_BYTES);
  ls_lms_sha256_keys(&lms, window + SEED_AT, first, count, window + KEYS_AT);
}
