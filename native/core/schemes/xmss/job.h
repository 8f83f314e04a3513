/* What the kernels of XMSS are told. */
#ifndef LS_XMSS_JOB_H
#define LS_XMSS_JOB_H

#include "../../backend.h"

#define XMSS_NODE_MAX LS_XMSS_N_MAX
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
typedef struct ls_xmss_job {
  uint8_t bytes;   /* n */
  uint8_t padding; /* the length of a keyed hash's starting number */
  uint8_t rate;    /* of SHAKE */
  const uint8_t *seed;
  uint32_t address[XMSS_ADDRESS_WORDS];
} ls_xmss_job;

static inline uint8_t ls_xmss_chain_count(uint8_t bytes) { return (uint8_t)(2 * bytes + 3); }

#endif
