/* Building trees a leaf at a time: in key generation, and for the next lower tree. */
#ifndef LS_XMSS_PLUS_GENERATE_H
#define LS_XMSS_PLUS_GENERATE_H

#include "key.h"
#include "../../engine/bds_capture.h"

/* F(seed, n) is the key of the masks and X, the top tree's first seed, and the generator of the
 * lower trees' first seeds. */
enum { SEED_OF_MASKS, SEED_OF_TOP_TREE, SEED_OF_LOWER_TREES, SEEDS };

#define MASK_BLOCKS_PER_STEP 8

static void erase_node(const opened_key *key, size_t at) {
  const uint8_t blank[NODE] = {0};
  put_node(key, at, blank);
}

/* Takes the next lower tree's first seed from their generator, which forgets it. */
static void start_lower_tree(const opened_key *key) {
  uint8_t generator[NODE], seed[NODE];
  get_node(key, key->trees, generator);
  suite_seed_run(generator, seed, 1);
  put_node(key, key->trees, generator);
  put_node(key, key->ahead, seed);
  ls_wipe(generator, sizeof generator);
  ls_wipe(seed, sizeof seed);
}

/* Adds a leaf to a tree, and picks out what its traversal starts from. After the last leaf, the
 * root is at `root_at`. */
static void build_leaf(const opened_key *key, const opened_tree *tree, ls_leaf index,
                       size_t root_at) {
  uint8_t seed[NODE], one_time_seed[NODE], pair[2 * NODE], *node = pair + NODE, height = 0;
  get_node(key, key->ahead, seed);
  bds_capture_seed(&tree->bds, index, seed);
  suite_seed_run(seed, one_time_seed, 1);
  put_node(key, key->ahead, seed);
  suite_leaves_from_seeds(&tree->s, NULL, node, one_time_seed, 1);
  ls_wipe(seed, sizeof seed);
  ls_wipe(one_time_seed, sizeof one_time_seed);
  for (; index & 1; height++, index >>= 1) {
    bds_capture_node(&tree->bds, height, index, node);
    get_node(key, key->waiting + (size_t)height * NODE, pair);
    suite_join(&tree->s, NULL, height, 0, pair, pair, 1);
    memcpy(node, pair, NODE);
  }
  put_node(key, height == key->p.height ? root_at : key->waiting + (size_t)height * NODE, node);
}

/* The key of the masks borrows the root's slot. */
static void step_masks(opened_key *key) {
  const size_t blocks = 2u * mask_count(&key->p) + 1;
  uint8_t seed[NODE], block[NODE];
  size_t n = (size_t)key->step++ * MASK_BLOCKS_PER_STEP;
  get_node(key, key->root, seed);
  for (const size_t end = ls_min(n + MASK_BLOCKS_PER_STEP, blocks); n < end; n++) {
    ls_xmss_plus_expand(block, seed, (uint8_t)n, 1);
    put_node(key, LS_XMSS_PLUS_PUBLIC_KEY_AT + n * NODE, block);
  }
  ls_wipe(seed, sizeof seed);
  if (n >= blocks) enter_phase(key, PHASE_TOP_TREE);
}

static uint32_t leaves_built(const opened_key *key) {
  uint8_t field[BUILT_BYTES];
  ls_state_read(key->state, key->built, field, sizeof field);
  return ls_load_be(field, sizeof field);
}

static void open_generated_tree(opened_tree *tree, const opened_key *key) {
  open_tree(tree, key, key->phase == PHASE_TOP_TREE ? key->p.levels - 1 : LOWER, 0);
}

static size_t generated_root(const opened_key *key) {
  return key->phase == PHASE_TOP_TREE ? key->root : key->waiting;
}

/* Clears what building left behind, so that the state does not depend on how the tree was built. */
static void finish_generated_tree(opened_key *key) {
  const uint8_t is_top = key->phase == PHASE_TOP_TREE;
  for (uint8_t h = !is_top; h < key->p.height; h++) erase_node(key, key->waiting + h * NODE);
  if (is_top && key->p.levels == 2) {
    start_lower_tree(key);
    enter_phase(key, PHASE_FIRST_TREE);
  } else {
    erase_node(key, key->ahead);
    enter_phase(key, is_top ? PHASE_READY : PHASE_UPPER_LEAF);
  }
}

static void step_generated_tree(opened_key *key) {
  const uint32_t built = leaves_built(key);
  const uint8_t is_whole = built > ls_low_bits(key->p.height);
  uint8_t field[BUILT_BYTES];
  opened_tree tree;
  ls_store_be(field, is_whole ? 0 : built + 1, sizeof field);
  ls_state_write(key->state, key->built, field, sizeof field);
  open_generated_tree(&tree, key);
  if (is_whole) finish_generated_tree(key);
  else build_leaf(key, &tree, (ls_leaf)built, generated_root(key));
}

ls_status ls_xmss_plus_generate(ls_state *state, const uint8_t *scheme, const uint8_t *seed) {
  const uint8_t version = LS_XMSS_PLUS_STATE_VERSION;
  uint8_t seeds[SEEDS][NODE];
  opened_key key;
  memcpy(&key.p, scheme, sizeof key.p);
  if (!scheme_is_valid(&key.p)) return LS_BAD_SCHEME;
  ls_state_write(state, LS_STATE_VERSION_AT, &version, 1);
  ls_state_write(state, LS_STATE_SCHEME_AT, scheme, sizeof key.p);
  open_key(&key, state);
  ls_xmss_plus_expand((uint8_t *)seeds, seed, 0, SEEDS);
  put_node(&key, key.root, seeds[SEED_OF_MASKS]);
  put_node(&key, key.ahead, seeds[SEED_OF_TOP_TREE]);
  if (key.p.levels == 2) put_node(&key, key.trees, seeds[SEED_OF_LOWER_TREES]);
  ls_wipe(seeds, sizeof seeds);
  enter_phase(&key, PHASE_MASKS);
  write_cursor(&key);
  return LS_OK;
}

void ls_xmss_plus_progress(ls_state *state, uint32_t *done, uint32_t *total) {
  opened_key key;
  open_key(&key, state);
  *done = *total = (uint32_t)key.p.levels << key.p.height;
  if (key.phase < PHASE_MASKS) return;
  *done = leaves_built(&key) + (key.phase == PHASE_FIRST_TREE ? *total / 2 : 0);
}

#endif
