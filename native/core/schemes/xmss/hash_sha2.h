/* XMSS on SHA-256, cut to n bytes, or on SHA-512 where n is 64. */
#include "../../hash/sha256.h"
#include "parameters.h"

#define XMSS_SUITE LS_SUITE_XMSS_SHA2
#define XMSS_WORKSPACE_BYTES LS_XMSS_SHA2_WORKSPACE_BYTES
#define XMSS_NAME(name) ls_xmss_sha2_##name

#if LS_WITH_SHA512_KEYS && XMSS_NODE_MAX == 64
#include "../../hash/sha512.h"

#define XMSS_KERNEL(s, name) ((s)->bytes == 64 ? ls_xmss_sha512_##name : ls_xmss_sha256_##name)

typedef union {
  ls_sha256 narrow;
  ls_sha512 wide;
} xmss_hash;

static inline void xmss_hash_init(const suite *s, xmss_hash *hash) {
  if (s->bytes == 64) ls_sha512_begin(&hash->wide);
  else ls_sha256_begin(&hash->narrow);
}

static inline void xmss_hash_update(const suite *s, xmss_hash *hash, const uint8_t *data,
                                    size_t bytes) {
  if (s->bytes == 64) ls_sha512_update(&hash->wide, data, bytes);
  else ls_sha256_update(&hash->narrow, data, bytes);
}

static inline void xmss_hash_finish(const suite *s, xmss_hash *hash, uint8_t out[XMSS_NODE_MAX]) {
  if (s->bytes == 64) ls_sha512_finish(&hash->wide, out);
  else ls_sha256_finish(&hash->narrow, out);
}
#else
#define XMSS_KERNEL(s, name) ls_xmss_sha256_##name

typedef ls_sha256 xmss_hash;

#define xmss_hash_init(s, hash) ((void)(s), ls_sha256_begin(hash))
#define xmss_hash_update(s, hash, data, bytes) ((void)(s), ls_sha256_update(hash, data, bytes))
#define xmss_hash_finish(s, hash, out) ((void)(s), ls_sha256_finish(hash, out))
#endif
