/* slh_verify_internal (FIPS 205, algorithm 20), for the suite included before this. */
#include "../../engine/few_time.template.h"
#include "leafsign/slh_dsa.h"
#include "message.template.h"

typedef struct {
  suite s;
  slh_hash digest;
  uint8_t randomiser[SLH_N_MAX];
  const uint8_t *public_key;
  ls_source *signature;
} slh_verification;

LS_CHECK_ROOM(slh_verification, SLH_WORKSPACE_BYTES);

static ls_status begin(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                       size_t public_key_bytes, ls_source *signature) {
  slh_verification *work = (slh_verification *)workspace;
  slh_parameters *set = &work->s.set;
  if (!slh_read_scheme(scheme, set)) return LS_BAD_SCHEME;
  if (public_key_bytes != 2u * set->n) return LS_BAD_PUBLIC_KEY;
  if (signature->left != slh_signature_bytes(set)) return LS_MALFORMED;
  work->public_key = public_key;
  work->signature = signature;
  ls_source_read(signature, work->randomiser, set->n);
  slh_digest_begin(&work->digest, work->randomiser, public_key, set->n);
  return LS_OK;
}

static void update(void *workspace, const uint8_t *message, size_t bytes) {
  slh_update(&((slh_verification *)workspace)->digest, message, bytes);
}

static ls_status finish(void *workspace) {
  slh_verification *work = (slh_verification *)workspace;
  suite *s = &work->s;
  const size_t n = s->set.n;
  const ls_hypertree shape = slh_hypertree(&s->set);
  uint8_t roots[SLH_FORS_TREES_MAX * SLH_N_MAX], node[SLH_N_MAX];
  slh_selection selection;
  slh_select(&s->set, &work->digest, work->randomiser, work->public_key, &selection);
  slh_seed(&s->seeded, work->public_key, n);
  slh_enter_fors(s, selection.at.leaf);
  few_time_recover(s, &selection.at.tree, s->set.fors_height, selection.fors, s->set.fors_trees,
                   work->signature, roots);
  slh_fors_key(s, &selection.at, roots, node);
  hypertree_recover(s, &shape, selection.at, work->signature, node);
  return ls_source_verdict(work->signature, node, work->public_key + n, n);
}

const ls_verifier SLH_NAME(verifier) = {SLH_SUITE, sizeof(slh_verification), begin, update, finish};
