/* PRUNE-HORST verification (section 2.6). All the paths climb together, a level at a time. */
#include "leafsign/prune_horst.h"
#include "octopus.h"
#include "../../engine/few_time.template.h"

typedef struct {
  suite s;
  ls_sha256 digest;
  const uint8_t *public_key;
  ls_source *signature;
} verification;

LS_CHECK_ROOM(verification, LS_PRUNE_HORST_WORKSPACE_BYTES);

static ls_status begin(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                       size_t public_key_bytes, ls_source *signature) {
  verification *work = (verification *)workspace;
  if (!read_scheme(&work->s, scheme)) return LS_BAD_SCHEME;
  if (public_key_bytes != key_bytes(&work->s)) return LS_BAD_PUBLIC_KEY;
  /* The length of an Octopus signature depends on the message, so the verdict checks it. */
  const uint32_t longest = signature_bytes(&work->s);
  if (work->s.is_octopus ? signature->left > longest : signature->left != longest) {
    return LS_MALFORMED;
  }
  work->public_key = public_key;
  work->signature = signature;
  ls_sha256_begin(&work->digest);
  return LS_OK;
}

static void update(void *workspace, const uint8_t *message, size_t bytes) {
  ls_sha256_update(&((verification *)workspace)->digest, message, bytes);
}

#define PATH_SLOTS (SUITE_PATHS_MAX + LS_HARAKA_CLIMB_SLACK)

/* It is here because no Haraka file is in every build. */
void LS_KERNEL(ls_haraka_climb)(uint8_t *nodes, const uint8_t *siblings, const ls_leaf *numbers,
                                size_t count) {
  ls_leaf parents[SUITE_PATHS_MAX];
  memcpy(parents, numbers, count * sizeof *numbers);
  few_time_climb(NULL, NULL, 0, parents, nodes, siblings, NODE, count);
}

/* The arrays have PATH_SLOTS entries, all of them set. */
static void climb(ls_leaf *numbers, uint8_t *nodes, const uint8_t *siblings, size_t count) {
  ls_haraka_climb(nodes, siblings, numbers, count);
  for (size_t i = 0; i < SUITE_PATHS_MAX; i++) numbers[i] >>= 1;
}

static ls_status climb_paths(const verification *work, ls_leaf *numbers, uint8_t *nodes) {
  const suite *s = &work->s;
  uint8_t others[PATH_SLOTS * NODE] LS_VECTOR_ALIGNED = {0};
  for (uint8_t height = 0; height < s->path_height; height++) {
    ls_source_read(work->signature, others, s->revealed * NODE);
    climb(numbers, nodes, others, s->revealed);
  }
  for (size_t i = 0; i < s->revealed; i++) {
    memcpy(others + i * NODE, work->public_key + numbers[i] * NODE, NODE);
  }
  return ls_source_verdict(work->signature, nodes, others, s->revealed * NODE);
}

static ls_status climb_octopus(const verification *work, ls_leaf *numbers, uint8_t *nodes) {
  uint8_t given[SUITE_PATHS_MAX * NODE], siblings[PATH_SLOTS * NODE] LS_VECTOR_ALIGNED = {0};
  ls_leaf missing[SUITE_PATHS_MAX];
  size_t count = work->s.revealed;
  octopus_sort(numbers, count);
  for (uint8_t height = 0; height < work->s.height; height++) {
    const uint8_t *next = given;
    size_t kept = 0;
    ls_source_read(work->signature, given, octopus_missing(numbers, count, missing) * NODE);
    /* Where two paths meet, the right node becomes the left one's sibling. */
    for (size_t i = 0; i < count; i++, kept++) {
      const uint8_t is_paired = octopus_is_paired(numbers, count, i);
      numbers[kept] = numbers[i];
      memmove(nodes + kept * NODE, nodes + i * NODE, NODE);
      memcpy(siblings + kept * NODE, is_paired ? nodes + ++i * NODE : next, NODE);
      if (!is_paired) next += NODE;
    }
    count = kept;
    climb(numbers, nodes, siblings, count);
  }
  return ls_source_verdict(work->signature, nodes, work->public_key, NODE);
}

static ls_status finish(void *workspace) {
  verification *work = (verification *)workspace;
  uint8_t nodes[PATH_SLOTS * NODE] LS_VECTOR_ALIGNED = {0};
  ls_leaf subset[PATH_SLOTS] = {0};
  ls_source_read(work->signature, nodes, NODE);
  ls_sha256_finish(&work->digest, nodes + NODE);
  choose_subset(&work->s, nodes, subset);
  ls_source_read(work->signature, nodes, work->s.revealed * NODE);
  ls_haraka256(nodes, nodes, work->s.revealed);
  return work->s.is_octopus ? climb_octopus(work, subset, nodes) : climb_paths(work, subset, nodes);
}

const ls_verifier ls_prune_horst_verifier = {LS_SUITE_PRUNE_HORST, sizeof(verification), begin,
                                             update, finish};
