/* MSS verification (Eisenbarth et al., section 2.1), for the suite included before this. */
#include "../../engine/path.template.h"
#include "../../engine/winternitz.template.h"
#include "digest.h"

LS_CHECK_ROOM(ls_mss_verification, LS_MSS_MJH_WORKSPACE_BYTES);

static ls_status begin(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                       size_t public_key_bytes, ls_source *signature) {
  ls_mss_verification *work = (ls_mss_verification *)workspace;
  suite s;
  memcpy(&s, scheme, sizeof s);
  if (!mss_is_valid(&s)) return LS_BAD_SCHEME;
  if (public_key_bytes != suite_node_bytes(&s)) return LS_BAD_PUBLIC_KEY;
  if (signature->left != mss_signature_bytes(&s)) return LS_MALFORMED;
  memcpy(work->scheme, scheme, sizeof s);
  work->public_key = public_key;
  work->signature = signature;
  mss_digest_begin(&work->digest);
  return LS_OK;
}

static void update(void *workspace, const uint8_t *message, size_t bytes) {
  ls_mss_digest_update(&((ls_mss_verification *)workspace)->digest, mss_digest_absorb, message,
                       bytes);
}

static ls_status finish(void *workspace) {
  ls_mss_verification *work = (ls_mss_verification *)workspace;
  uint8_t *node = work->digest.chain;
  ls_winternitz ots;
  suite s;
  memcpy(&s, work->scheme, sizeof s);
  const uint32_t index = ls_source_read_be(work->signature, MSS_INDEX_BYTES);
  if (index > ls_low_bits(s.height)) return LS_MALFORMED;
  const ls_one_time_key key = {NULL, (ls_leaf)index};
  ls_mss_digest_finish(&work->digest, mss_digest_absorb);
  mss_winternitz(&ots, &s, mss_digest_bytes(&s));
  winternitz_recover(&s, &ots, &key, node, work->signature, node);
  path_climb(&s, NULL, key.leaf, s.height, work->signature, node);
  return ls_source_verdict(work->signature, node, work->public_key, suite_node_bytes(&s));
}

const ls_verifier MSS_NAME(verifier) = {MSS_SUITE, sizeof(ls_mss_verification), begin, update,
                                        finish};
