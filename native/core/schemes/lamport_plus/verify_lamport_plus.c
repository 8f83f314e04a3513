#include "suite.h"
#include "../../engine/path.template.h"
#include "leafsign/lamport_plus.h"

#ifdef LS_SHA256_ENGINE
#error "Lamport+ has two hashes in progress at once, so it needs LS_SHA256_COMPRESSION instead"
#endif

typedef struct {
  suite s;
  const uint8_t *root;
  ls_source *signature;
  ls_sha256 digest;
  ls_leaf leaf;
  uint8_t height;
} lamport_verification;

LS_CHECK_ROOM(lamport_verification, LS_LAMPORT_PLUS_WORKSPACE_BYTES);

static ls_status begin(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                       size_t public_key_bytes, ls_source *signature) {
  lamport_verification *work = (lamport_verification *)workspace;
  if (!lamport_is_valid(scheme)) return LS_BAD_SCHEME;
  if (public_key_bytes != 2 * HASH_BYTES) return LS_BAD_PUBLIC_KEY;
  work->height = scheme[1];
  if (signature->left != lamport_signature_bytes(work->height)) return LS_MALFORMED;
  const uint32_t leaf = ls_source_read_be(signature, 4);
  if (leaf >> work->height) return LS_MALFORMED;
  work->leaf = (ls_leaf)leaf;
  work->root = public_key + HASH_BYTES;
  work->signature = signature;
  lamport_open(&work->s, public_key);
  lamport_digest_begin(&work->digest, &work->s, work->root, leaf);
  return LS_OK;
}

static void update(void *workspace, const uint8_t *message, size_t bytes) {
  ls_sha256_update(&((lamport_verification *)workspace)->digest, message, bytes);
}

/* Reads a batch of pairs, each a secret and the other public value, and puts them in bit order. */
static void recover_pairs(const lamport_verification *work, const uint8_t *digest, size_t first,
                          uint8_t pairs[LAMPORT_BATCH][2][HASH_BYTES]) {
  uint8_t revealed[LAMPORT_BATCH * HASH_BYTES];
  uint32_t columns[LAMPORT_BATCH];
  for (size_t i = 0; i < LAMPORT_BATCH; i++) {
    const uint8_t bit = lamport_bit(digest, first + i);
    columns[i] = (uint32_t)(2 * (first + i) + bit);
    ls_source_read(work->signature, revealed + i * HASH_BYTES, HASH_BYTES);
    ls_source_read(work->signature, pairs[i][!bit], HASH_BYTES);
  }
  lamport_one_way(&work->s, work->leaf, columns, LAMPORT_BATCH, revealed);
  for (size_t i = 0; i < LAMPORT_BATCH; i++) {
    memcpy(pairs[i][columns[i] & 1], revealed + i * HASH_BYTES, HASH_BYTES);
  }
}

static ls_status finish(void *workspace) {
  lamport_verification *work = (lamport_verification *)workspace;
  uint8_t digest[HASH_BYTES], node[HASH_BYTES], pairs[LAMPORT_BATCH][2][HASH_BYTES];
  ls_sha256 leaf;
  ls_sha256_finish(&work->digest, digest);
  lamport_leaf_begin(&leaf, &work->s, work->leaf);
  for (size_t first = 0; first < LAMPORT_BITS; first += LAMPORT_BATCH) {
    recover_pairs(work, digest, first, pairs);
    ls_sha256_update(&leaf, (const uint8_t *)pairs, sizeof pairs);
  }
  ls_sha256_finish(&leaf, node);
  path_climb(&work->s, NULL, work->leaf, work->height, work->signature, node);
  return ls_source_verdict(work->signature, node, work->root, HASH_BYTES);
}

const ls_verifier ls_lamport_plus_verifier = {LS_SUITE_LAMPORT_PLUS, sizeof(lamport_verification),
                                              begin, update, finish};
