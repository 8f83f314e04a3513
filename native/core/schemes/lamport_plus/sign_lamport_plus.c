/* Lamport+ signing. The seed is the secret key and then the public seed. */
#include "suite.h"

typedef struct {
  uint8_t key[HASH_BYTES];
} suite_secret;

#include "../../engine/cached_key.template.h"

/* A value takes a block for its secret, two for its mask, two to hash and half of the leaf's. */
#define LEAF_COST (LAMPORT_VALUES * 11 / 2)

static void derive_secrets(const cached_tree *tree, uint32_t leaf, const uint32_t *columns,
                           uint8_t *values) {
  uint8_t inputs[LAMPORT_BATCH][1 + HASH_BYTES + 8];
  for (size_t i = 0; i < LAMPORT_BATCH; i++) {
    uint8_t *place = lamport_start(inputs[i], SECRET, tree->secret.key);
    ls_store_be32(place, leaf);
    ls_store_be32(place + 4, columns[i]);
  }
  lamport_hash_each(values, inputs, sizeof *inputs, LAMPORT_BATCH);
  ls_wipe(inputs, sizeof inputs);
}

static void derive_public_values(const cached_tree *tree, uint32_t leaf, const uint32_t *columns,
                                 uint8_t *values) {
  derive_secrets(tree, leaf, columns, values);
  lamport_one_way(&tree->s, leaf, columns, LAMPORT_BATCH, values);
}

static void suite_cached_leaves(const cached_tree *tree, ls_leaf first, size_t count,
                                uint8_t *nodes) {
  for (uint32_t leaf = first; count--; leaf++, nodes += HASH_BYTES) {
    uint8_t values[LAMPORT_BATCH * HASH_BYTES];
    uint32_t columns[LAMPORT_BATCH];
    ls_sha256 hash;
    lamport_leaf_begin(&hash, &tree->s, leaf);
    for (uint32_t column = 0; column < LAMPORT_VALUES;) {
      for (size_t i = 0; i < LAMPORT_BATCH; i++) columns[i] = column++;
      derive_public_values(tree, leaf, columns, values);
      ls_sha256_update(&hash, values, sizeof values);
    }
    ls_sha256_finish(&hash, nodes);
  }
}

static uint8_t suite_shape(const uint8_t *scheme, cached_shape *shape) {
  if (!lamport_is_valid(scheme)) return 0;
  shape->layers = 1;
  shape->node_bytes = HASH_BYTES;
  shape->seed_bytes = shape->public_key_bytes = 2 * HASH_BYTES;
  shape->signature_bytes = lamport_signature_bytes(scheme[1]);
  shape->layer[0].height = scheme[1];
  shape->layer[0].leaf_cost = LEAF_COST;
  return 1;
}

static void suite_open(const cached_key *key, const cached_tree *parent, cached_tree *tree) {
  (void)parent;
  memcpy(tree->secret.key, key->seed, HASH_BYTES);
  lamport_open(&tree->s, key->seed + HASH_BYTES);
}

static void suite_public_key(const cached_key *key, uint8_t *public_key) {
  memcpy(public_key, key->trees[0].s.public_seed, HASH_BYTES);
  memcpy(public_key + HASH_BYTES, key->root, HASH_BYTES);
}

/* A single tree has no child. */
static void suite_sign_child(const cached_tree *parent, const cached_tree *child,
                             const uint8_t *child_root, ls_sink *signed_root) {
  (void)parent, (void)child, (void)child_root;
  signed_root->failed = 1;
}

static void suite_sign(const cached_key *key, const ls_request *request, ls_sink *signature) {
  const cached_tree *tree = &key->trees[0];
  uint8_t digest[HASH_BYTES];
  ls_sha256 hash;
  lamport_digest_begin(&hash, &tree->s, key->root, tree->leaf);
  ls_sha256_update(&hash, request->message, request->message_bytes);
  ls_sha256_finish(&hash, digest);
  LS_DECLASSIFY(digest, sizeof digest);
  ls_sink_write_be(signature, tree->leaf, 4);
  for (size_t first = 0; first < LAMPORT_BITS; first += LAMPORT_BATCH) {
    uint8_t revealed[LAMPORT_BATCH * HASH_BYTES], others[LAMPORT_BATCH * HASH_BYTES];
    uint32_t columns[LAMPORT_BATCH];
    for (size_t i = 0; i < LAMPORT_BATCH; i++) {
      columns[i] = (uint32_t)(2 * (first + i) + lamport_bit(digest, first + i));
    }
    derive_secrets(tree, tree->leaf, columns, revealed);
    for (size_t i = 0; i < LAMPORT_BATCH; i++) columns[i] ^= 1;
    derive_public_values(tree, tree->leaf, columns, others);
    for (size_t at = 0; at < sizeof revealed; at += HASH_BYTES) {
      ls_sink_write(signature, revealed + at, HASH_BYTES);
      ls_sink_write(signature, others + at, HASH_BYTES);
    }
  }
  cached_tree_write_path(tree, signature);
}

const ls_signer ls_lamport_plus_signer = CACHED_KEY_SIGNER(LS_SUITE_LAMPORT_PLUS);
