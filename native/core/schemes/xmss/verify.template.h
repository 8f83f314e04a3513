/* XMSS and XMSS^MT verification (RFC 8391, 4.1.10 and 4.2.5), for the hash included before this. */
#include "suite.template.h"
#include "../../engine/hypertree.template.h"

typedef struct {
  xmss_hash digest;
  suite s;
  uint64_t index;
  const uint8_t *root;
  ls_source *signature;
} verification;

LS_CHECK_ROOM(verification, XMSS_WORKSPACE_BYTES);

static ls_status begin(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                       size_t public_key_bytes, ls_source *signature) {
  verification *work = (verification *)workspace;
  suite *s = &work->s;
  uint8_t randomiser[XMSS_NODE_MAX];
  if (!xmss_describe(s, scheme, XMSS_SUITE)) return LS_BAD_SCHEME;
  if (public_key_bytes != xmss_public_key_bytes(s) || ls_load_be32(public_key) != s->number) {
    return LS_BAD_PUBLIC_KEY;
  }
  if (signature->left != xmss_signature_bytes(s)) return LS_MALFORMED;
  work->root = public_key + XMSS_NUMBER_BYTES;
  work->signature = signature;
  work->index = 0;
  s->seed = work->root + s->bytes;
  for (uint8_t i = 0; i < s->index_bytes; i++) {
    work->index = work->index << 8 | ls_source_read_be(signature, 1);
  }
  if (work->index >> (s->height * s->layers)) return LS_MALFORMED;
  ls_source_read(signature, randomiser, s->bytes);
  xmss_digest_begin(s, &work->digest, randomiser, work->root, work->index);
  return LS_OK;
}

static void update(void *workspace, const uint8_t *message, size_t bytes) {
  verification *work = (verification *)workspace;
  xmss_hash_update(&work->s, &work->digest, message, bytes);
}

static ls_status finish(void *workspace) {
  verification *work = (verification *)workspace;
  const suite *s = &work->s;
  const ls_hypertree shape = {s->layers, s->height, s->ots};
  uint8_t node[XMSS_NODE_MAX];
  xmss_hash_finish(s, &work->digest, node);
  hypertree_recover(s, &shape, hypertree_leaf_at(&shape, work->index), work->signature, node);
  return ls_source_verdict(work->signature, node, work->root, s->bytes);
}

const ls_verifier XMSS_NAME(verifier) = {XMSS_SUITE, sizeof(verification), begin, update, finish};
