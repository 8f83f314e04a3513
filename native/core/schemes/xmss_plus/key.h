/* An XMSS+ key: the secret half of the suite, and where the state keeps each item.
 *
 * After the header and the public key come the slots for building a tree, then the traversals. Two
 * lower trees take turns, so that a change of tree copies nothing; they share the slots that are
 * empty at both ends of a tree's life. */
#ifndef LS_XMSS_PLUS_KEY_H
#define LS_XMSS_PLUS_KEY_H

#include "suite.h"

static void read_public(const suite *s, size_t at, uint8_t *out, size_t bytes) {
  ls_state_read((ls_state *)s->holder, LS_XMSS_PLUS_PUBLIC_KEY_AT + at, out, bytes);
}

/* The paper's FSGEN is the leakage-resilient generator. */
#define suite_seed_run ls_lrg_run
#define suite_seed_skip ls_lrg_skip

static inline void suite_secrets(const suite *s, const ls_one_time_key *key, const uint8_t *seed,
                                 size_t first, uint8_t *values, size_t count) {
  (void)s, (void)key;
  ls_xmss_plus_expand(values, seed, (uint8_t)first, count);
}

#include "../../engine/winternitz_sign.template.h"

static void suite_leaves_from_seeds(const suite *s, const ls_tree *tree, uint8_t *leaves,
                                    const uint8_t *seeds, size_t count) {
  uint8_t values[LS_CHAIN_BATCH * NODE], steps[LS_CHAIN_BATCH], x[NODE];
  suite_ots_key ots_key;
  (void)tree;
  memset(steps, ls_winternitz_top(&s->ots), sizeof steps);
  read_public(s, s->x_at, x, NODE);
  for (; count--; leaves += NODE, seeds += NODE) {
    suite_ots_key_begin(s, NULL, &ots_key);
    for (size_t first = 0; first < s->ots.chains; first += LS_CHAIN_BATCH) {
      const size_t chains = ls_min(LS_CHAIN_BATCH, s->ots.chains - first);
      suite_secrets(s, NULL, seeds, first, values, chains);
      ls_xmss_plus_chains(values, x, steps, chains);
      suite_ots_key_absorb(s, NULL, &ots_key, values, chains);
    }
    suite_ots_key_finish(s, NULL, &ots_key, leaves);
  }
}

#include "../../engine/bds.template.h"

/* The first cursor byte. The second counts the steps taken in that phase. */
enum {
  PHASE_READY,
  /* After every signature. */
  PHASE_PATH,
  PHASE_UPDATES,
  PHASE_NEXT_LEAF,
  /* At each change of lower tree, and at the end of generation. */
  PHASE_UPPER_LEAF,
  PHASE_CERTIFY,
  PHASE_UPPER_PATH,
  PHASE_NEXT_TREE,
  /* In generation only. */
  PHASE_MASKS,
  PHASE_TOP_TREE,
  PHASE_FIRST_TREE
};

#define BUILT_BYTES 3

typedef struct {
  ls_state *state;
  parameters p;
  uint8_t version, phase, step;
  uint32_t next;
  size_t root;
  size_t built;       /* leaves so far of a tree that generation is building */
  size_t ahead;       /* the seed of the next leaf to build */
  size_t waiting;     /* a node for each height; the first becomes a finished lower root */
  size_t trees;       /* the generator of lower trees' first seeds */
  size_t owed;        /* updates that the upper tree has yet to get */
  size_t upper_leaf;  /* the last left leaf that signed a root */
  size_t certificate; /* the one-time signature on the current lower root */
  size_t traversals;
} opened_key;

static void read_header(opened_key *key, ls_state *state) {
  uint8_t header[LS_STATE_HEADER_BYTES];
  ls_state_read(state, 0, header, sizeof header);
  memcpy(&key->p, header + LS_STATE_SCHEME_AT, sizeof key->p);
  key->state = state;
  key->version = header[LS_STATE_VERSION_AT];
  key->phase = header[LS_STATE_CURSOR_AT];
  key->step = header[LS_STATE_CURSOR_AT + 1];
  key->next = ls_load_be(header + LS_STATE_INDEX_AT, 4);
}

static void place_slots(opened_key *key) {
  size_t at = LS_XMSS_PLUS_PUBLIC_KEY_AT + public_key_bytes(&key->p);
  key->root = at - NODE;
  key->built = at;
  key->ahead = at += BUILT_BYTES;
  key->waiting = at += NODE;
  key->trees = at += (size_t)key->p.height * NODE;
  if (key->p.levels == 2) {
    key->owed = at += NODE;
    key->upper_leaf = at += 1;
    key->certificate = at += NODE;
    at += (size_t)chain_count(&key->p, UPPER) * NODE;
  }
  key->traversals = at;
}

static void open_key(opened_key *key, ls_state *state) {
  read_header(key, state);
  place_slots(key);
}

/* Lays out the traversal of a tree, and returns where its slots end. Those of an odd lower tree are
 * the last. */
static uint32_t place_traversal(const opened_key *key, ls_bds *bds, uint8_t level, uint8_t is_odd) {
  const parameters *p = &key->p;
  uint32_t end = key->traversals;
  for (uint8_t placed = p->levels; placed-- > level;) {
    end = bds_lay_out(bds, key->state, (size_t)end, p->height, p->level[placed].k, NODE, 0);
  }
  if (!is_odd) return end;
  const uint32_t retained = end - bds->retain;
  size_t at = (size_t)end;
  bds->seed = at;
  bds->seed_next = at += NODE;
  bds->node = at += (size_t)bds->instances * NODE;
  bds->auth = at += (size_t)bds->instances * NODE;
  bds->retain = at + (size_t)p->height * NODE;
  return end + (1u + 2u * bds->instances + p->height) * NODE + retained;
}

static uint32_t state_bytes(const opened_key *key) {
  ls_bds bds;
  return place_traversal(key, &bds, LOWER, key->p.levels == 2);
}

typedef struct {
  suite s;
  ls_bds bds;
} opened_tree;

/* Opens the tree of this level that signature `index` uses. */
static void open_tree(opened_tree *tree, const opened_key *key, uint8_t level, uint32_t index) {
  open_level(&tree->s, &key->p, level, key->state);
  place_traversal(key, &tree->bds, level, level == LOWER && (index >> key->p.height & 1));
}

static inline void get_node(const opened_key *key, size_t at, uint8_t *node) {
  ls_state_read(key->state, at, node, NODE);
}

static inline void put_node(const opened_key *key, size_t at, const uint8_t *node) {
  ls_state_write(key->state, at, node, NODE);
}

static inline void enter_phase(opened_key *key, uint8_t phase) {
  key->phase = phase;
  key->step = 0;
}

static void write_cursor(const opened_key *key) {
  const uint8_t cursor[2] = {key->phase, key->step};
  ls_state_write(key->state, LS_STATE_CURSOR_AT, cursor, sizeof cursor);
}

#endif
