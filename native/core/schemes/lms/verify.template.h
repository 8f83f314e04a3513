/* HSS verification (RFC 8554, 6.3), for the suite included before this. Every type code must be
 * the one that the scheme names. */
#include "../../engine/path.template.h"
#include "../../engine/winternitz.template.h"
#include "leafsign/lms.h"

/* Keeps an upper level's signature out of the stack frame of a key with one level. */
#ifdef __GNUC__
#define LMS_OWN_FRAME __attribute__((noinline))
#else
#define LMS_OWN_FRAME
#endif

/* The check of one LMS signature. */
typedef struct {
  suite s;
  uint8_t root[LMS_HASH_MAX];
  ls_leaf leaf;
  ls_source *signature;
  lms_hash digest;
} lms_verification;

LS_CHECK_ROOM(lms_verification, LMS_WORKSPACE_BYTES);

/* Takes an LMS public key for the tree that `work->s` describes. Returns 0 for other type codes. */
static uint8_t take_key(lms_verification *work, const uint8_t *key) {
  memcpy(work->s.id, key + LMS_KEY_ID_AT, LMS_ID_BYTES);
  memcpy(work->root, key + LMS_KEY_ROOT_AT, work->s.bytes);
  return ls_load_be(key, 4) == work->s.tree_type && ls_load_be(key + 4, 4) == work->s.ots_type;
}

/* Reads up to C, which starts the message's digest. */
static ls_status begin_level(lms_verification *work, ls_source *signature) {
  uint8_t randomiser[LMS_HASH_MAX];
  if (LMS_CHAINS_MAX < 265 && work->s.ots.chains > LMS_CHAINS_MAX) return LS_BAD_SCHEME;
  const uint32_t leaf = ls_source_read_be(signature, 4);
  if (leaf >> work->s.height || ls_source_read_be(signature, 4) != work->s.ots_type) {
    return LS_MALFORMED;
  }
  work->leaf = (ls_leaf)leaf;
  work->signature = signature;
  ls_source_read(signature, randomiser, work->s.bytes);
  lms_hash_begin(&work->digest, &work->s, leaf, LMS_D_MESG);
  lms_hash_update(&work->digest, randomiser, work->s.bytes);
  return LS_OK;
}

static void update(void *workspace, const uint8_t *message, size_t bytes) {
  lms_hash_update(&((lms_verification *)workspace)->digest, message, bytes);
}

static ls_status finish(void *workspace) {
  lms_verification *work = (lms_verification *)workspace;
  const suite *s = &work->s;
  const ls_one_time_key key = {NULL, work->leaf};
  uint8_t node[LMS_HASH_MAX];
  lms_hash_finish(&work->digest, node, s->bytes);
  winternitz_recover(s, &s->ots, &key, node, work->signature, node);
  if (ls_source_read_be(work->signature, 4) != s->tree_type) return LS_MALFORMED;
  path_climb(s, NULL, key.leaf, s->height, work->signature, node);
  return ls_source_verdict(work->signature, node, work->root, s->bytes);
}

#if LS_LMS_UPPER_BYTES
/* Reads an upper level's signature and then the key that it signs. */
static LMS_OWN_FRAME ls_status check_child(lms_verification *work, ls_source *signature,
                                           uint8_t *child_key) {
  uint8_t held[LS_LMS_UPPER_BYTES];
  ls_source upper = {held, lms_signature_bytes(&work->s), NULL, 0};
  if (upper.left > sizeof held) return LS_BAD_SCHEME;
  ls_source_read(signature, held, (size_t)upper.left);
  ls_source_read(signature, child_key, lms_key_bytes(&work->s));
  ls_status status = begin_level(work, &upper);
  if (status == LS_OK) {
    update(work, child_key, lms_key_bytes(&work->s));
    status = finish(work);
  }
  work->signature = NULL;
#if LS_WITH_HARDENING
  signature->failed |= upper.failed || upper.left;
#endif
  return status;
}
#endif

/* Checks every upper level, since the digest of the message needs the bottom tree's identifier. */
static ls_status begin(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                       size_t public_key_bytes, ls_source *signature) {
  lms_verification *work = (lms_verification *)workspace;
  const uint8_t levels = scheme[LMS_CODE_LEVELS_AT];
  if (!lms_is_valid(scheme) || (!LS_LMS_UPPER_BYTES && levels > 1)) return LS_BAD_SCHEME;
  lms_describe(&work->s, scheme, 0);
  if (public_key_bytes != 4u + lms_key_bytes(&work->s) || ls_load_be(public_key, 4) != levels ||
      !take_key(work, public_key + 4)) {
    return LS_BAD_PUBLIC_KEY;
  }
  if (signature->left != hss_signature_bytes(scheme) ||
      ls_source_read_be(signature, 4) != levels - 1u) {
    return LS_MALFORMED;
  }
#if LS_LMS_UPPER_BYTES
  for (uint8_t level = 1; level < levels; level++) {
    uint8_t child_key[LMS_KEY_ROOT_AT + LMS_HASH_MAX];
    const ls_status status = check_child(work, signature, child_key);
    if (status != LS_OK) return status;
    lms_describe(&work->s, scheme, level);
    if (!take_key(work, child_key)) return LS_MALFORMED;
  }
#endif
  return begin_level(work, signature);
}

const ls_verifier LMS_NAME(verifier) = {LMS_SUITE, sizeof(lms_verification), begin, update, finish};
