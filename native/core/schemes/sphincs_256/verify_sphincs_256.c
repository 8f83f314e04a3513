/* SPHINCS-256 verification. It is stricter than the authors' program, which ignores the top four
 * bits of the index and carries on after a HORST path has failed. */
#include "leafsign/sphincs_256.h"
#include "suite.h"

#define SUITE_PATHS_MAX 16
#define SUITE_PATH_HEIGHT_MAX PATH_HEIGHT

/* No hash depends on a node's number. */
#define suite_join_at(s, tree, height, numbers, parents, children, count)                          \
  suite_join(s, tree, height, 0, parents, children, count)
#define suite_few_time_leaves(s, tree, numbers, values, count) ls_chacha_hash(values, count)

#include "../../engine/few_time.template.h"

typedef struct {
  ls_blake512 digest;
  uint64_t index;
  suite s; /* the public key, which starts with the masks */
  ls_source *signature;
} verification;

LS_CHECK_ROOM(verification, LS_SPHINCS_256_WORKSPACE_BYTES);

static ls_status begin(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                       size_t public_key_bytes, ls_source *signature) {
  verification *work = (verification *)workspace;
  uint8_t front[NODE + INDEX_BYTES];
  (void)scheme;
  if (public_key_bytes != PUBLIC_KEY_BYTES) return LS_BAD_PUBLIC_KEY;
  if (signature->left != SIGNATURE_BYTES) return LS_MALFORMED;
  ls_source_read(signature, front, sizeof front);
  work->index = ls_word_load_le64(front + NODE);
  if (work->index >> INDEX_BITS) return LS_MALFORMED;
  work->s.masks = public_key;
  work->signature = signature;
  begin_digest(&work->digest, front, public_key);
  return LS_OK;
}

static void update(void *workspace, const uint8_t *message, size_t bytes) {
  ls_blake512_update(&((verification *)workspace)->digest, message, bytes);
}

static ls_status finish(void *workspace) {
  verification *work = (verification *)workspace;
  const ls_tree horst = {HORST_LAYER, 0};
  uint8_t top[TOP_NODES * NODE], reached[REVEALED * NODE];
  ls_leaf numbers[REVEALED];
  finish_digest(&work->digest, numbers);
  ls_source_read(work->signature, top, sizeof top);
  few_time_recover(&work->s, &horst, PATH_HEIGHT, numbers, REVEALED, work->signature, reached);
  if (work->signature->failed) return LS_MALFORMED;
  for (size_t i = 0; i < REVEALED; i++) {
    if (!ls_equal(reached + i * NODE, top + numbers[i] * NODE, NODE)) return LS_MISMATCH;
  }
  join_top_nodes(&work->s, &horst, top);
  hypertree_recover(&work->s, &hypertree, hypertree_leaf_at(&hypertree, work->index),
                    work->signature, top);
  return ls_source_verdict(work->signature, top, work->s.masks + MASKS_BYTES, NODE);
}

const ls_verifier ls_sphincs_256_verifier = {LS_SUITE_SPHINCS_256, sizeof(verification), begin,
                                             update, finish};
