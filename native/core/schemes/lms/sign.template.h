/* HSS signing, for the suite included before this. The seed is SEED and then I of the top tree.
 *
 * Chain secrets follow RFC 8554, appendix A. So do a leaf's randomiser and its child's SEED and I,
 * under the chain numbers that Cisco's hash-sigs gives them. */
#ifndef SUITE_NODE_MAX
#error "include a suite first; see suite.h"
#endif

#define LMS_CHILD_SEED 0xfffeu
#define LMS_CHILD_ID 0xffffu

typedef struct {
  uint8_t seed[LMS_HASH_MAX];
} suite_secret;

static void suite_secrets(const suite *s, const ls_one_time_key *key, const uint8_t *seed,
                          size_t first, uint8_t *values, size_t count) {
  const uint8_t to[LMS_CHAINS_MAX] = {0};
  uint8_t from[LMS_CHAINS_MAX];
  memset(from, LMS_SECRET_STEP, sizeof from);
  for (size_t i = 0; i < count; i++) memcpy(values + i * s->bytes, seed, s->bytes);
  suite_chains(s, key, first, values, from, to, count);
}

#include "../../engine/cached_key.template.h"
#include "../../engine/winternitz_sign.template.h"

static void suite_cached_leaves(const cached_tree *tree, ls_leaf first, size_t count,
                                uint8_t *nodes) {
  LMS_NAME(keys)(&tree->s, tree->secret.seed, first, count, nodes);
  for (size_t i = 0; i < count; i++, nodes += tree->s.bytes) {
    lms_node(&tree->s, 0, (uint32_t)(first + i), nodes, nodes);
  }
}

static uint8_t suite_shape(const uint8_t *scheme, cached_shape *shape) {
  suite s;
  if (!lms_is_valid(scheme)) return 0;
  shape->layers = scheme[LMS_CODE_LEVELS_AT];
  for (uint8_t level = 0, layer = shape->layers; layer--; level++) {
    lms_describe(&s, scheme, level);
    shape->layer[layer].height = s.height;
    shape->layer[layer].leaf_cost = ((uint32_t)s.ots.chains << s.ots.bits) + s.ots.chains / 2u;
    if (layer)
      shape->layer[layer - 1].signed_root_bytes = lms_signature_bytes(&s) + lms_key_bytes(&s);
  }
  shape->node_bytes = scheme[LMS_CODE_BYTES_AT];
  shape->seed_bytes = shape->node_bytes + LMS_ID_BYTES;
  shape->public_key_bytes = 4u + LMS_KEY_ROOT_AT + shape->node_bytes;
  shape->signature_bytes = hss_signature_bytes(scheme);
  return 1;
}

/* Derives one of the values that belong to the tree's current leaf. */
static void derive(const cached_tree *tree, uint16_t purpose, uint8_t *out, uint8_t bytes) {
  lms_step(&tree->s, tree->leaf, purpose, LMS_SECRET_STEP, tree->secret.seed, out, bytes);
}

static void suite_open(const cached_key *key, const cached_tree *parent, cached_tree *tree) {
  lms_describe(&tree->s, key->scheme, (uint8_t)(key->shape.layers - 1 - tree->tree.layer));
  if (parent) {
    derive(parent, LMS_CHILD_SEED, tree->secret.seed, tree->s.bytes);
    derive(parent, LMS_CHILD_ID, tree->s.id, LMS_ID_BYTES);
  } else {
    memcpy(tree->secret.seed, key->seed, tree->s.bytes);
    memcpy(tree->s.id, key->seed + tree->s.bytes, LMS_ID_BYTES);
  }
  LS_DECLASSIFY(tree->s.id, LMS_ID_BYTES);
}

/* RFC 8554, 5.3. */
static void write_key(const suite *s, const uint8_t *root, uint8_t *out) {
  ls_store_be32(out, s->tree_type);
  ls_store_be32(out + 4, s->ots_type);
  memcpy(out + LMS_KEY_ID_AT, s->id, LMS_ID_BYTES);
  memcpy(out + LMS_KEY_ROOT_AT, root, s->bytes);
}

static void suite_public_key(const cached_key *key, uint8_t *public_key) {
  ls_store_be32(public_key, key->shape.layers);
  write_key(&key->trees[key->shape.layers - 1].s, key->root, public_key + 4);
}

/* RFC 8554, 5.4.1. */
static void sign_with_leaf(const cached_tree *tree, const uint8_t *message, size_t bytes,
                           ls_sink *signature) {
  const suite *s = &tree->s;
  const ls_one_time_key key = {NULL, tree->leaf};
  suite_secret secret = tree->secret;
  uint8_t randomiser[LMS_HASH_MAX], digest[LMS_HASH_MAX];
  lms_hash hash;
  derive(tree, LMS_RANDOMISER, randomiser, s->bytes);
  ls_sink_write_be(signature, key.leaf, 4);
  ls_sink_write_be(signature, s->ots_type, 4);
  ls_sink_write(signature, randomiser, s->bytes);
  lms_hash_begin(&hash, s, key.leaf, LMS_D_MESG);
  lms_hash_update(&hash, randomiser, s->bytes);
  lms_hash_update(&hash, message, bytes);
  lms_hash_finish(&hash, digest, s->bytes);
  winternitz_sign(s, &s->ots, &key, secret.seed, digest, signature, NULL);
  ls_wipe(&secret, sizeof secret);
  ls_sink_write_be(signature, s->tree_type, 4);
  cached_tree_write_path(tree, signature);
}

static void suite_sign_child(const cached_tree *parent, const cached_tree *child,
                             const uint8_t *child_root, ls_sink *signed_root) {
  uint8_t child_key[LMS_KEY_ROOT_AT + LMS_HASH_MAX];
  write_key(&child->s, child_root, child_key);
  sign_with_leaf(parent, child_key, lms_key_bytes(&child->s), signed_root);
  ls_sink_write(signed_root, child_key, lms_key_bytes(&child->s));
}

/* RFC 8554, 6.2. */
static void suite_sign(const cached_key *key, const ls_request *request, ls_sink *signature) {
  ls_sink_write_be(signature, key->shape.layers - 1u, 4);
  for (uint8_t layer = key->shape.layers - 1; layer--;)
    cached_key_write_signed_root(key, layer, signature);
  sign_with_leaf(&key->trees[0], request->message, request->message_bytes, signature);
}

const ls_signer LMS_NAME(signer) = CACHED_KEY_SIGNER(LMS_SUITE);
