/* XMSS and XMSS^MT signing (RFC 8391, 4.1.9 and 4.2.4), for the hash included before this. Chain
 * secrets follow SP 800-208, 7.2.1. */
#include "suite.template.h"

/* SK_SEED, which serves every tree. */
typedef struct {
  const uint8_t *seed;
} suite_secret;

static void suite_secrets(const suite *s, const ls_one_time_key *key, const uint8_t *seed,
                          size_t first, uint8_t *values, size_t count) {
  const ls_xmss_job job = xmss_job(s, key->tree, XMSS_TYPE_CHAIN, key->leaf, (uint32_t)first, 0);
  XMSS_KERNEL(s, secrets)(&job, values, seed, count);
}

#include "../../engine/cached_key.template.h"
#include "../../engine/winternitz_sign.template.h"

static void suite_cached_leaves(const cached_tree *tree, ls_leaf first, size_t count,
                                uint8_t *nodes) {
  const ls_xmss_job job = xmss_job(&tree->s, &tree->tree, XMSS_TYPE_CHAIN, first, 0, 0);
  XMSS_KERNEL(&tree->s, leaves)(&job, nodes, tree->secret.seed, count);
}

static uint8_t suite_shape(const uint8_t *scheme, cached_shape *shape) {
  suite s;
  if (!xmss_describe(&s, scheme, XMSS_SUITE)) return 0;
  shape->layers = s.layers;
  shape->node_bytes = s.bytes;
  shape->seed_bytes = 3u * s.bytes;
  shape->public_key_bytes = xmss_public_key_bytes(&s);
  shape->signature_bytes = xmss_signature_bytes(&s);
  for (uint8_t layer = 0; layer < s.layers; layer++) {
    shape->layer[layer].height = s.height;
    /* Four blocks a step, two for the secret and six for a join. */
    shape->layer[layer].leaf_cost = s.ots.chains * (4u * XMSS_LAST_STEP + 8);
    if (layer) shape->layer[layer - 1].signed_root_bytes = xmss_layer_bytes(&s);
  }
  return 1;
}

static void suite_open(const cached_key *key, const cached_tree *parent, cached_tree *tree) {
  (void)parent;
  xmss_describe(&tree->s, key->scheme, XMSS_SUITE);
  tree->secret.seed = key->seed;
  tree->s.seed = key->seed + 2 * tree->s.bytes;
}

static void suite_public_key(const cached_key *key, uint8_t *public_key) {
  const suite *s = &key->trees[0].s;
  ls_store_be32(public_key, s->number);
  memcpy(public_key + XMSS_NUMBER_BYTES, key->root, s->bytes);
  memcpy(public_key + XMSS_NUMBER_BYTES + s->bytes, s->seed, s->bytes);
}

static void sign_with_leaf(const cached_tree *tree, const uint8_t *digest, ls_sink *signature) {
  const ls_one_time_key key = {&tree->tree, tree->leaf};
  /* This suite never steps its seed. */
  winternitz_sign(&tree->s, &tree->s.ots, &key, (uint8_t *)tree->secret.seed, digest, signature,
                  NULL);
  cached_tree_write_path(tree, signature);
}

static void suite_sign_child(const cached_tree *parent, const cached_tree *child,
                             const uint8_t *child_root, ls_sink *signed_root) {
  (void)child;
  sign_with_leaf(parent, child_root, signed_root);
}

static void suite_sign(const cached_key *key, const ls_request *request, ls_sink *signature) {
  const suite *s = &key->trees[0].s;
  const uint64_t index = cached_index_bits(key->index, 0);
  uint8_t randomiser[XMSS_NODE_MAX], digest[XMSS_NODE_MAX];
  xmss_hash hash;
  xmss_hash_begin(s, &hash, XMSS_PRF, key->seed + s->bytes);
  xmss_hash_number(s, &hash, index, 32);
  xmss_hash_finish(s, &hash, randomiser);
  ls_sink_write(signature, key->index + LS_INDEX_BYTES - s->index_bytes, s->index_bytes);
  ls_sink_write(signature, randomiser, s->bytes);
  xmss_digest_begin(s, &hash, randomiser, key->root, index);
  xmss_hash_update(s, &hash, request->message, request->message_bytes);
  xmss_hash_finish(s, &hash, digest);
  sign_with_leaf(&key->trees[0], digest, signature);
  for (uint8_t layer = 0; layer + 1 < s->layers; layer++) {
    cached_key_write_signed_root(key, layer, signature);
  }
}

const ls_signer XMSS_NAME(signer) = CACHED_KEY_SIGNER(XMSS_SUITE);
