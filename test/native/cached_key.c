/* Runs the cached hypertree engine at sizes that a real hash would take hours over. The suite is a
 * toy: a signature is each layer's path, and a signed root ends with the root that it was made for.
 */
#include "../../native/core/engine/suite.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint64_t suite; /* a tree's identity */
typedef uint8_t suite_secret;
#define SUITE_NODE_MAX 8

static size_t suite_node_bytes(const suite *s) { return sizeof *s; }

static uint64_t mix(uint64_t a, uint64_t b) { return (a ^ a >> 29) * 0x9e3779b97f4a7c15u + b; }

static void suite_join(const suite *s, const ls_tree *tree, uint8_t height, ls_leaf first,
                       uint8_t *parents, const uint8_t *children, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint64_t pair[2];
    memcpy(pair, children + 16 * i, 16);
    pair[0] = mix(mix(pair[0], pair[1]), *s + tree->layer + 32 * (first + i) + height);
    memcpy(parents + 8 * i, pair, 8);
  }
}

#include "../../native/core/engine/cached_key.template.h"
#include "../../native/core/engine/path.template.h"

static unsigned long leaves_computed, tasks_left;

static void suite_cached_leaves(const cached_tree *tree, ls_leaf first, size_t count,
                                uint8_t *nodes) {
  leaves_computed += count;
  for (size_t i = 0; i < count; i++) {
    const uint64_t leaf = mix(tree->s, first + i);
    memcpy(nodes + 8 * i, &leaf, 8);
  }
}

/* A scheme is the heights from the bottom up. */
static uint8_t suite_shape(const uint8_t *scheme, cached_shape *shape) {
  for (; scheme[shape->layers]; shape->layers++) {
    const uint8_t above = scheme[shape->layers + 1];
    shape->layer[shape->layers].height = scheme[shape->layers];
    shape->layer[shape->layers].leaf_cost = 1000u << shape->layers % 3;
    shape->layer[shape->layers].signed_root_bytes = above ? 8u * above + 8 : 0;
  }
  shape->node_bytes = shape->seed_bytes = shape->public_key_bytes = 8;
  return 1;
}

static void suite_open(const cached_key *key, const cached_tree *parent, cached_tree *tree) {
  tree->s = parent ? mix(parent->s, parent->leaf) : key->seed[0];
}

static void suite_public_key(const cached_key *key, uint8_t *out) { memcpy(out, key->root, 8); }

static void suite_sign_child(const cached_tree *parent, const cached_tree *child,
                             const uint8_t *child_root, ls_sink *signed_root) {
  assert(child->tree.layer + 1 == parent->tree.layer);
  cached_tree_write_path(parent, signed_root);
  ls_sink_write(signed_root, child_root, 8);
}

static void suite_sign(const cached_key *key, const ls_request *request, ls_sink *signature) {
  (void)request;
  for (uint8_t i = key->shape.layers - 1; i--;) cached_key_write_signed_root(key, i, signature);
  cached_tree_write_path(&key->trees[0], signature);
}

static const ls_signer signer = CACHED_KEY_SIGNER(0);

static void expect(ls_runner *runner, uint32_t tasks) {
  (void)runner;
  assert(tasks_left == 0);
  tasks_left = tasks;
}

static ls_status run_backwards(ls_runner *runner, ls_task task, void *argument, uint32_t count) {
  (void)runner;
  assert(count <= tasks_left);
  tasks_left -= count;
  while (count--) task(argument, count);
  return LS_OK;
}

static ls_runner runner = {expect, run_backwards};
static uint8_t public_key[8];

static void report_work(void) {
  assert(tasks_left == 0);
  printf(" %lu", leaves_computed);
  leaves_computed = 0;
}

static void generate(ls_key *key) {
  ls_sizes sizes;
  assert(signer.measure(key->scheme, &sizes) == LS_OK && sizes.scratch < 16384);
  key->state = calloc(1, sizes.state);
  key->cache = calloc(1, sizes.cache);
  key->scratch = calloc(1, sizes.scratch);
  key->runner = &runner;
  printf("%zu nodes kept; leaves computed:", sizes.cache / 8);
  assert(signer.generate(key, (const uint8_t *)"the seed", public_key) == LS_OK);
  report_work();
}

/* Signs at the index that has bits `from` to `to` - 1 set, and checks every layer's path. */
static void sign_at(ls_key *key, unsigned from, unsigned to) {
  uint8_t index[LS_INDEX_BYTES] = {0}, bytes[2048], root[8];
  ls_sink sink = {bytes, sizeof bytes, NULL, 0};
  unsigned bits = 0, layer = 0;
  for (unsigned i = from; i < to; i++) index[31 - i / 8] |= 1u << i % 8;
  assert(signer.seek(key, index) == LS_OK && signer.sign(key, NULL, &sink) == LS_OK);
  ls_source source = {bytes, sizeof bytes - sink.room, NULL, 0};
  while (key->scheme[layer]) bits += key->scheme[layer++];
  memcpy(root, public_key, 8);
  for (suite s = 't'; layer--;) {
    const ls_tree tree = {(uint8_t)layer, 0};
    ls_leaf leaf = 0;
    for (uint8_t i = 0; i < key->scheme[layer]; i++) {
      bits--;
      leaf = leaf << 1 | (index[31 - bits / 8] >> bits % 8 & 1);
    }
    uint64_t node = mix(s, leaf);
    path_climb(&s, &tree, leaf, key->scheme[layer], &source, (uint8_t *)&node);
    assert(!source.failed && memcmp(&node, root, 8) == 0);
    if (layer) ls_source_read(&source, root, 8);
    s = mix(s, leaf);
  }
  report_work();
}

static void sign_before(ls_key *key, unsigned power) { sign_at(key, 0, power); }
static void sign_from(ls_key *key, unsigned power) { sign_at(key, power, power + 1); }

int main(void) {
  static ls_key tall = {.scheme = {25}};
  static ls_key deep = {.scheme = {16, 16, 16, 16, 17, 17, 17, 17, 17, 17, 17, 17}};
  generate(&tall);
  sign_before(&tall, 13), sign_from(&tall, 13), sign_before(&tall, 14), sign_before(&tall, 25);
  printf("\n");
  generate(&deep);
  sign_before(&deep, 64), sign_from(&deep, 64), sign_before(&deep, 200);
  printf("\n");
  assert(signer.check(&deep) == LS_OK && signer.sign(&deep, NULL, NULL) == LS_EXHAUSTED);
  return 0;
}
