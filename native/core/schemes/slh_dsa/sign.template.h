/* slh_keygen_internal and slh_sign_internal (FIPS 205, algorithms 18 and 19), for the suite
 * included before this. The state is a version byte and then the standard's private key. The
 * scratch holds the state that it was last used with, one operation's leaves or FORS signature, and
 * the top layers' leaves. */
#include "suite_secrets.template.h"

#define LS_TREEHASH_BATCH_HEIGHT 8
#include "../../engine/few_time_sign.template.h"
#include "../../engine/hypertree_sign.template.h"
#include "message.template.h"

#define STATE_VERSION 1
/* Room for any state, in whole cache lines. */
#define STATE_MAX 192
/* The most that an open key keeps from one signature to the next. */
#define KEPT_BYTES_MAX ((size_t)8 << 20)

/* The private key's fields, of n bytes each. The last two are the public key. */
enum { SECRET_SEED, SECRET_PRF, PUBLIC_SEED, PUBLIC_ROOT, FIELDS };

typedef struct {
  const suite *s;
  const slh_selection *selection;
  const uint8_t *seed;
  uint8_t *openings;
  uint8_t roots[SLH_FORS_TREES_MAX * SLH_N_MAX];
} fors_signing;

static uint8_t *field(const ls_key *key, size_t which) {
  return key->state + 1 + which * key->scheme[1];
}

static void open_suite(const ls_key *key, suite *s) {
  slh_read_scheme(key->scheme, &s->set);
  LS_DECLASSIFY(field(key, PUBLIC_SEED), 2u * s->set.n);
  slh_seed(&s->seeded, field(key, PUBLIC_SEED), s->set.n);
  slh_enter_hypertree(s);
}

static size_t work_bytes(const slh_parameters *set) {
  const size_t leaves = set->layers * set->n << set->height, fors = slh_fors_bytes(set);
  return leaves > fors ? leaves : fors;
}

/* A kept tree takes its leaves and a flag. */
static size_t kept_tree_bytes(const slh_parameters *set) { return (set->n << set->height) + 1; }

static size_t kept_trees(const slh_parameters *set) {
  const ls_hypertree shape = slh_hypertree(set);
  return hypertree_top_trees(&shape, set->layers, KEPT_BYTES_MAX / kept_tree_bytes(set));
}

static size_t state_bytes(const slh_parameters *set) { return 1 + FIELDS * set->n; }

static uint8_t *work_area(const ls_key *key) { return (uint8_t *)key->scratch + STATE_MAX; }

/* Forgets what was kept for any other state. */
static hypertree_kept open_kept(const ls_key *key, const slh_parameters *set) {
  uint8_t *flags = work_area(key) + work_bytes(set);
  const hypertree_kept kept = {kept_trees(set), flags, flags + kept_trees(set)};
  uint8_t is_same = ls_equal((const uint8_t *)key->scratch, key->state, state_bytes(set));
  LS_DECLASSIFY(&is_same, 1);
  if (!is_same) memset(flags, 0, kept.trees);
  memcpy(key->scratch, key->state, state_bytes(set));
  return kept;
}

static ls_status measure(const uint8_t *scheme, ls_sizes *sizes) {
  slh_parameters set;
  if (!slh_read_scheme(scheme, &set)) return LS_BAD_SCHEME;
  *sizes = (ls_sizes){.seed = 3 * set.n,
                      .public_key = 2 * set.n,
                      .signature = slh_signature_bytes(&set),
                      .state = state_bytes(&set),
                      .scratch =
                          STATE_MAX + work_bytes(&set) + kept_trees(&set) * kept_tree_bytes(&set)};
  return LS_OK;
}

static ls_status generate(ls_key *key, const uint8_t *seed, uint8_t *public_key) {
  const size_t n = key->scheme[1];
  suite s;
  key->state[0] = STATE_VERSION;
  memcpy(field(key, SECRET_SEED), seed, 3 * n);
  open_suite(key, &s);
  const ls_hypertree shape = slh_hypertree(&s.set);
  hypertree_signing top = {&s,
                           &shape,
                           field(key, SECRET_SEED),
                           work_area(key),
                           hypertree_top(&shape),
                           open_kept(key, &s.set)};
  key->runner->expect(key->runner, hypertree_tasks(&top));
  const ls_status status = hypertree_sign(&top, key->runner, NULL, field(key, PUBLIC_ROOT));
  memcpy(key->scratch, key->state, state_bytes(&s.set));
  memcpy(public_key, field(key, PUBLIC_SEED), 2 * n);
  return status;
}

/* A root that does not belong to the seeds shows in `sign`, which computes it anyway. */
static ls_status check(const ls_key *key) {
  LS_DECLASSIFY(key->state, 1);
  if (key->state[0] > STATE_VERSION) return LS_NEWER_STATE;
  return key->state[0] == STATE_VERSION ? LS_OK : LS_BAD_STATE;
}

static uint8_t is_quick(const ls_key *key) {
  (void)key;
  return 0;
}

static void fors_task(void *argument, uint32_t number) {
  fors_signing *fors = (fors_signing *)argument;
  const slh_parameters *set = &fors->s->set;
  const few_time_signing tree = {
      .s = fors->s,
      .tree = &fors->selection->at.tree,
      .seed = fors->seed,
      .revealed = fors->selection->fors + number,
      .count = 1,
      .height = set->fors_height,
      .openings = fors->openings + number * (1u + set->fors_height) * set->n,
  };
  few_time_build(&tree, number, fors->roots + number * set->n);
}

/* Writes the randomiser, and gives the leaves that it and the message select. */
static void randomise(const ls_key *key, const slh_parameters *set, const ls_request *request,
                      ls_sink *signature, slh_selection *selection) {
  const uint8_t *public_key = field(key, PUBLIC_SEED);
  uint8_t randomiser[SLH_N_MAX];
  slh_hash hash;
  slh_randomiser_begin(&hash, field(key, SECRET_PRF), set->n);
  if (request->random_bytes) slh_update(&hash, request->random, request->random_bytes);
  else slh_update(&hash, public_key, set->n);
  slh_update(&hash, request->message, request->message_bytes);
  slh_randomiser_finish(&hash, field(key, SECRET_PRF), set->n, randomiser);
  ls_sink_write(signature, randomiser, set->n);
  slh_digest_begin(&hash, randomiser, public_key, set->n);
  slh_update(&hash, request->message, request->message_bytes);
  slh_select(set, &hash, randomiser, public_key, selection);
}

static ls_status sign(ls_key *key, const ls_request *request, ls_sink *signature) {
  uint8_t *const seed = field(key, SECRET_SEED), *const scratch = work_area(key);
  uint8_t node[SLH_N_MAX];
  slh_selection selection;
  suite s;
  open_suite(key, &s);
  randomise(key, &s.set, request, signature, &selection);

  const ls_hypertree shape = slh_hypertree(&s.set);
  hypertree_signing hypertree = {&s, &shape, seed, scratch, selection.at, open_kept(key, &s.set)};
  fors_signing fors = {&s, &selection, seed, scratch, {0}};
  key->runner->expect(key->runner, s.set.fors_trees + hypertree_tasks(&hypertree));
  slh_enter_fors(&s, selection.at.leaf);
  ls_status status = key->runner->run(key->runner, fors_task, &fors, s.set.fors_trees);
  if (status != LS_OK) return status;
  ls_sink_write(signature, scratch, slh_fors_bytes(&s.set));
  slh_fors_key(&s, &selection.at, fors.roots, node);

  status = hypertree_sign(&hypertree, key->runner, signature, node);
  if (status != LS_OK) return status;
  if (!ls_equal(node, field(key, PUBLIC_ROOT), s.set.n)) return LS_BAD_STATE;
  return signature->failed ? LS_IO : LS_OK;
}

const ls_signer SLH_NAME(signer) = {SLH_SUITE, measure, generate, check, is_quick,
                                    sign,      NULL,    NULL,     NULL,  NULL};
