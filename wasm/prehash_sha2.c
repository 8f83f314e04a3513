/* SLH-DSA's pre-hash functions from SHA-2. `function` is the last number of the hash's OID. */
#include "../native/core/hash/sha2.h"
#include "../native/core/hash/words.h"
#include "prehash.h"

enum { SHA256 = 1, SHA384, SHA512, SHA224, SHA512_224, SHA512_256 };

/* FIPS 180-4, 5.3.4. SHA-224 starts from the low halves (5.3.2). */
static const uint64_t sha384_initial[8] = {
    0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
    0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4};

static ls_sha2 hash;

__attribute__((minsize)) EXPORT(hashBegin) void prehash_begin(uint32_t function) {
  uint64_t *state = hash.as.wide.state;
  ls_sha2_begin(&hash, function != SHA256 && function != SHA224);
  for (unsigned i = 0; i < 8; i++) {
    if (function == SHA224) hash.as.narrow.state[i] = (uint32_t)sha384_initial[i];
    if (function == SHA384) state[i] = sha384_initial[i];
    if (function >= SHA512_224) state[i] ^= 0xa5a5a5a5a5a5a5a5;
  }
  if (function < SHA512_224) return;
  /* FIPS 180-4, 5.3.6: the initial value is a digest of the function's name. */
  uint8_t initial[LS_SHA512_BYTES];
  ls_sha2_update(&hash, (const uint8_t *)(function == SHA512_224 ? "SHA-512/224" : "SHA-512/256"),
                 11);
  ls_sha2_finish(&hash, initial, sizeof initial);
  ls_sha2_begin(&hash, 1);
  for (unsigned i = 0; i < 8; i++) state[i] = ls_word_load_be64(initial + 8 * i);
}

EXPORT(hashUpdate) void prehash_update(uint32_t bytes) {
  ls_sha2_update(&hash, prehash_window(bytes), bytes);
}

EXPORT(hashFinish) void prehash_finish(void) {
  ls_sha2_finish(&hash, window_address(), ls_sha2_bytes(&hash));
}
