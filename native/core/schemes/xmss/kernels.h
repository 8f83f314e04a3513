/* The batches of XMSS that kernels speed up, for each hash. native/lanes and native/streams
 * define them. */
#ifndef LS_XMSS_KERNELS_H
#define LS_XMSS_KERNELS_H

#include "../../hash/chains.h"

#define XMSS_NODE_MAX 64
#define XMSS_LAST_STEP 15

/* The number that starts each keyed hash (RFC 8391, 5.1; SP 800-208, 5). */
enum { XMSS_F, XMSS_H, XMSS_H_MSG, XMSS_PRF, XMSS_PRF_KEYGEN };

/* The words of an address, and its types (RFC 8391, 2.5). */
enum {
  XMSS_LAYER,
  XMSS_TREE_HIGH,
  XMSS_TREE_LOW,
  XMSS_TYPE,
  XMSS_LEAF,
  XMSS_CHAIN,
  XMSS_STEP,
  XMSS_KEY_AND_MASK,
  XMSS_ADDRESS_WORDS,
  XMSS_HEIGHT = XMSS_CHAIN,
  XMSS_INDEX = XMSS_STEP
};
enum { XMSS_TYPE_CHAIN, XMSS_TYPE_L_TREE, XMSS_TYPE_TREE };

/* A set's hash function, a public seed, and the address of a batch's first item. */
typedef struct {
  uint8_t bytes;   /* n */
  uint8_t padding; /* the length of a keyed hash's starting number */
  uint8_t rate;    /* of SHAKE */
  const uint8_t *seed;
  uint32_t address[XMSS_ADDRESS_WORDS];
} ls_xmss_job;

static inline uint8_t ls_xmss_chain_count(uint8_t bytes) { return (uint8_t)(2 * bytes + 3); }

/* If each chain's end joins the L-tree at once: the heights, as bits, at which a waiting node is
 * joined after this chain. After the last, all that still wait are. */
static inline unsigned ls_xmss_joins_due(unsigned chain, unsigned chains) {
  return chain + 1 < chains ? chain & ~(chain + 1) : chain;
}

typedef void ls_xmss_chains(const ls_xmss_job *job, const ls_chains *batch);

/* RAND_HASH of adjacent pairs, at consecutive indices. `parents` may equal `children`. */
typedef void ls_xmss_joins(const ls_xmss_job *job, uint8_t *parents, const uint8_t *children,
                           size_t count);

/* From SK_SEED: the starts of consecutive chains, or consecutive whole leaves. */
typedef void ls_xmss_derive(const ls_xmss_job *job, uint8_t *out, const uint8_t *secret,
                            size_t count);

#define LS_XMSS_DECLARE(hash)                                                                      \
  ls_xmss_chains ls_xmss_##hash##_chains;                                                          \
  ls_xmss_joins ls_xmss_##hash##_joins;                                                            \
  ls_xmss_derive ls_xmss_##hash##_secrets, ls_xmss_##hash##_leaves

LS_XMSS_DECLARE(sha256);
LS_XMSS_DECLARE(sha512);
LS_XMSS_DECLARE(shake);

#endif
