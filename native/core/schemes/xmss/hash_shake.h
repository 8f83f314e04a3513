/* XMSS on SHAKE128 and SHAKE256. */
#include "parameters.h"

#define XMSS_SUITE LS_SUITE_XMSS_SHAKE
#define XMSS_WORKSPACE_BYTES LS_XMSS_SHAKE_WORKSPACE_BYTES
#define XMSS_NAME(name) ls_xmss_shake_##name
#define XMSS_KERNEL(s, name) ls_xmss_shake_##name

typedef ls_keccak xmss_hash;

static inline void xmss_hash_init(const suite *s, xmss_hash *hash) {
  ls_keccak_begin(hash, s->rate);
}

static inline void xmss_hash_update(const suite *s, xmss_hash *hash, const uint8_t *data,
                                    size_t bytes) {
  (void)s;
  ls_keccak_update(hash, data, bytes);
}

static inline void xmss_hash_finish(const suite *s, xmss_hash *hash, uint8_t out[XMSS_NODE_MAX]) {
  ls_keccak_finish(hash, LS_SHAKE_SUFFIX, out, s->bytes);
}
