/* The steps from one XMSS+ signature to the next (section 3 of the paper).
 *
 * The upper path moves on just after the next root is signed, where the paper moves it a whole tree
 * earlier and keeps a copy. The upper seed is therefore always one leaf ahead of the upper path. */
#ifndef LS_XMSS_PLUS_ADVANCE_H
#define LS_XMSS_PLUS_ADVANCE_H

#include "generate.h"

#define CERTIFIED_CHAINS_PER_STEP 8

static ls_leaf leaf_of(const opened_key *key, uint32_t index) {
  return (ls_leaf)index & ls_low_bits(key->p.height);
}

static ls_leaf tree_of(const opened_key *key, uint32_t index) {
  return (ls_leaf)(index >> key->p.height);
}

static void step_path(opened_key *key, ls_xmss_plus_signing *signing) {
  const uint8_t *leaf = signing->has_leaf ? signing->leaf : NULL;
  opened_tree lower;
  open_tree(&lower, key, LOWER, key->next - 1);
  if (!bds_advance(&lower.s, &lower.bds, leaf_of(key, key->next - 1), key->step++, leaf)) {
    enter_phase(key, PHASE_UPDATES);
  }
  signing->may_emit = signing->has_leaf = 0;
}

/* Returns whether the upper tree was owed an update. */
static uint8_t update_upper_tree(const opened_key *key) {
  opened_tree upper;
  uint8_t owed = 0;
  if (key->p.levels == 2) ls_state_read(key->state, key->owed, &owed, 1);
  if (!owed--) return 0;
  ls_state_write(key->state, key->owed, &owed, 1);
  open_tree(&upper, key, UPPER, 0);
  bds_update(&upper.s, &upper.bds, tree_of(key, key->next - 1), 1);
  return 1;
}

static void step_updates(opened_key *key) {
  const uint32_t spent = key->next - 1;
  const ls_leaf next = leaf_of(key, key->next);
  opened_tree lower;
  open_tree(&lower, key, LOWER, spent);
  /* One update of a tree's last signature pays for signing the next root. */
  const unsigned taken = key->step + (next == 0);
  const uint8_t budget = taken < lower.bds.updates ? (uint8_t)(lower.bds.updates - taken) : 0;
  uint8_t used = bds_update(&lower.s, &lower.bds, next, budget);
  if (budget && !used) used = update_upper_tree(key);
  key->step += used;
  if (used && used < budget) return;
  const uint8_t has_next_tree = key->p.levels == 2 && leaf_of(key, tree_of(key, spent) + 1u);
  enter_phase(key, has_next_tree ? PHASE_NEXT_LEAF : PHASE_READY);
}

static void step_next_leaf(opened_key *key) {
  const uint32_t spent = key->next - 1;
  opened_tree following;
  open_tree(&following, key, LOWER, spent + ls_low_bits(key->p.height) + 1);
  build_leaf(key, &following, leaf_of(key, spent), key->waiting);
  enter_phase(key, leaf_of(key, key->next) ? PHASE_READY : PHASE_UPPER_LEAF);
}

/* A left leaf joins the path only after its seed is gone, so it is computed now. */
static void step_upper_leaf(opened_key *key, const opened_tree *upper) {
  uint8_t seed[NODE], leaf[NODE];
  enter_phase(key, PHASE_CERTIFY);
  if (tree_of(key, key->next) & 1) return;
  bds_one_time_seed(&upper->bds, seed);
  suite_leaves_from_seeds(&upper->s, NULL, leaf, seed, 1);
  ls_wipe(seed, sizeof seed);
  put_node(key, key->upper_leaf, leaf);
}

/* Writes the next few values of the one-time signature on the new lower root. */
static void step_certify(opened_key *key, const opened_tree *upper) {
  const suite *s = &upper->s;
  const uint8_t start = 0;
  uint8_t digits[ROOT_CHAINS_MAX], seed[NODE], value[NODE];
  size_t chain = (size_t)key->step++ * CERTIFIED_CHAINS_PER_STEP;
  const size_t end = ls_min(chain + CERTIFIED_CHAINS_PER_STEP, s->ots.chains);
  get_node(key, key->waiting, value);
  LS_DECLASSIFY(value, sizeof value);
  ls_winternitz_digits(&s->ots, value, digits);
  bds_one_time_seed(&upper->bds, seed);
  for (; chain < end; chain++) {
    suite_secrets(s, NULL, seed, chain, value, 1);
    suite_chains(s, NULL, chain, value, &start, digits + chain, 1);
    put_node(key, key->certificate + chain * NODE, value);
  }
  ls_wipe(seed, sizeof seed);
  if (end == s->ots.chains) enter_phase(key, PHASE_UPPER_PATH);
}

static void step_upper_path(opened_key *key, const opened_tree *upper) {
  const ls_leaf tree = tree_of(key, key->next);
  uint8_t leaf[NODE];
  get_node(key, key->upper_leaf, leaf);
  if (tree == 0) {
    bds_skip_seeds(&upper->bds, upper->bds.seed, 1, 1);
  } else if (bds_advance(&upper->s, &upper->bds, tree - 1u, key->step++, leaf)) {
    return;
  } else {
    ls_state_write(key->state, key->owed, &upper->bds.updates, 1);
  }
  enter_phase(key, PHASE_NEXT_TREE);
}

static void step_tree_change(opened_key *key) {
  opened_tree upper;
  open_tree(&upper, key, UPPER, 0);
  if (key->phase == PHASE_UPPER_LEAF) {
    step_upper_leaf(key, &upper);
  } else if (key->phase == PHASE_CERTIFY) {
    step_certify(key, &upper);
  } else if (key->phase == PHASE_UPPER_PATH) {
    step_upper_path(key, &upper);
  } else {
    start_lower_tree(key);
    enter_phase(key, PHASE_READY);
  }
}

static ls_status advance(opened_key *key, ls_xmss_plus_signing *signing) {
  if (key->phase == PHASE_READY) return LS_OK;
  if (key->phase == PHASE_PATH) step_path(key, signing);
  else if (key->phase == PHASE_UPDATES) step_updates(key);
  else if (key->phase == PHASE_NEXT_LEAF) step_next_leaf(key);
  else if (key->phase < PHASE_MASKS) step_tree_change(key);
  else if (key->phase == PHASE_MASKS) step_masks(key);
  else step_generated_tree(key);
  write_cursor(key);
  return key->phase == PHASE_READY ? LS_OK : LS_MORE;
}

#endif
