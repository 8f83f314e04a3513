/* The exports of the modules that hash firmware, since Web Crypto cannot hash a stream. The recipe
 * sets HASH to ls_sha256 or ls_sha512. */
#include "../native/core/hash/sha256.h"
#include "../native/core/hash/sha512.h"
#include "window.h"

#define PASTE(hash, call) hash##_##call
#define CALL(hash, call) PASTE(hash, call)

static HASH hash;

EXPORT(begin) void hash_begin(void) { CALL(HASH, begin)(&hash); }

EXPORT(update) void hash_update(uint32_t bytes) {
  if (bytes > WINDOW_BYTES) __builtin_trap();
  CALL(HASH, update)(&hash, window, bytes);
}

/* Leaves the digest at the start of the window. */
EXPORT(finish) void hash_finish(void) { CALL(HASH, finish)(&hash, window); }
